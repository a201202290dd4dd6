/* The intrinsics that users add at run time. */
#include "ir.h"

/* Each name is laid out for put_word: its length, then its letters, with zeros after them. */
typedef struct {
    char names[1 + NIR_MAX_INDICES][1 + NIR_MAX_NAME + 16];
    nir_operand operands[1 + NIR_MAX_SOURCES];
    nir_field indices[NIR_MAX_INDICES];
} added_row;

static const char *store_name(char *place, const char *name)
{
    place[0] = strnlen(name, NIR_MAX_NAME);
    return memcpy(place + 1, name, place[0]);
}

static const nir_format *format_of(const char *index)
{
    for (const nir_intr_info *info = nir_intr_infos; info < nir_intr_infos + NIR_INTR_COUNT; info++)
        for (u32 i = 0; i < info->nindex; i++)
            if (!strcmp(info->indices[i].name, index))
                return info->indices[i].format;
    return &nir_format_uint;
}

int nir_add_intrinsic(const char *name, uint8_t flags, const uint8_t *operands, size_t nsrc, char **indices, size_t nindex)
{
    if (nir_intr_count == NIR_INTR_ROOM || nsrc > NIR_MAX_SOURCES || nindex > NIR_MAX_INDICES)
        return NIR_LIMIT;
    for (size_t i = 0; i <= nsrc; i++) {
        unsigned rule = operands[3 * i];
        if (rule != NIR_RULE_SIZED && rule != NIR_RULE_SAME && rule != (i ? NIR_RULE_DEREF : NIR_RULE_NONE))
            return NIR_INVALID;
    }
    added_row *row = calloc(1, sizeof *row);
    if (!row)
        return NIR_NO_MEMORY;
    for (size_t i = 0; i <= nsrc; i++, operands += 3)
        row->operands[i] = (nir_operand){i ? "source" : "result", operands[0], operands[1], operands[2]};
    nir_intr_info info = {.name = store_name(row->names[0], name), .nsrc = nsrc, .nindex = nindex, .flags = flags,
                          .access = -1, .dest = row->operands[0], .srcs = row->operands + 1, .indices = row->indices};
    for (size_t i = 0; i < nindex; i++) {
        row->indices[i] = (nir_field){store_name(row->names[1 + i], indices[i]), format_of(indices[i])};
        info.has_type |= row->indices[i].format == &nir_format_type;
        if (!strcmp(indices[i], "access"))
            info.access = i;
    }
    nir_intr_infos[nir_intr_count] = info;
    return nir_intr_count++;
}
