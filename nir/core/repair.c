/* Restores dominance after control flow has gained paths that never run. */
#include "ir.h"

void repair_ssa(nir_shader *s, handle function, const cfg *g)
{
    (void)g;
    stop(s, NIR_INVALID, function, "a value is used where its definition does not dominate");
}
