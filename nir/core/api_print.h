/* NIR text. docs/nir-text.md gives the format. These work on a shader that does not validate, too. */

/* Text is ASCII. Up to NIR_PAGE bytes of it are left in `page`, and more in `text`, which is for nir_free_text. */
enum { NIR_PAGE = 65536 };
typedef struct {
    char page[NIR_PAGE];
    char *text;
} nir_text;

/* The whole shader, with source locations if asked. Returns the size of the text. */
int nir_print(nir_shader *s, nir_text *out, int locations);

/* The same for a line for each subject, spelt as in the whole: an instruction, an if, a loop, a variable, a function or
 * a type. It takes time linear in the shader, so ask for many subjects at once. */
int nir_print_lines(nir_shader *s, nir_text *out, const uint32_t *subjects, size_t count);
void nir_free_text(char *text);

/* One instruction, in time that does not grow with the shader. `labels` has eight bytes for each handle, in which a
 * value has its `%N`. A call with zeros there, and with 0 for `instr`, fills them in. */
int nir_print_line(nir_shader *s, nir_text *out, uint32_t instr, char *labels, size_t size);

/* For each handle below `count`: the N of a value's `%N`, or of the `bN` that a marker starts; -1 for other nodes. */
void nir_text_numbers(nir_shader *s, int32_t *numbers, size_t count);
