/* What Python may call: this file, eval.h and every api_*.h. cffi and the compiler both read them.
 *
 * Every function checks each handle and size that it is given. Calls on one shader take turns, so any thread may
 * make them. A negative result is a nir_status: nir_error then gives the text, and the shader is still safe to use.
 * Buffers stay the caller's and are borrowed for the call alone. */

typedef struct nir_shader nir_shader;

typedef enum { NIR_INVALID = -1, NIR_LIMIT = -2, NIR_NO_MEMORY = -3 } nir_status;

/* NULL when memory runs out. */
nir_shader *nir_create(void);
nir_shader *nir_clone(nir_shader *s);
void nir_destroy(nir_shader *s);

/* The text of the last failure, and the node that it is about (0 for none). */
const char *nir_error(nir_shader *s);
uint32_t nir_error_node(nir_shader *s);

/* The handle that the next node will get. */
int nir_next_handle(nir_shader *s);

/* Run `size` bytes of commands (see nir/builder.py), whose nodes have the handles from `first` up to `end`. Names may
 * point into `text`. With `finish`, also place pooled constants and check what only whole functions show.
 * Returns the next handle. */
int nir_build(nir_shader *s, const char *commands, size_t size, uint32_t first, uint32_t end, const char *text,
              size_t text_size, int finish);

/* Check every rule of the IR. */
int nir_validate(nir_shader *s);

/* Write one component of a load_const to `out`. Returns 0 where the node is no constant. */
int nir_constant(nir_shader *s, uint32_t handle, uint32_t component, uint64_t *out);

/* Add a row to the table of intrinsics, for all shaders and for good. `operands` has three bytes (rule, bits and
 * components) for the result and then for each source. An index that other rows have keeps its format, and any other is
 * an unsigned number. Returns the intrinsic's number. Calls must take turns. */
enum { NIR_MAX_NAME = 48, NIR_MAX_SOURCES = 16, NIR_MAX_INDICES = 8 };
int nir_add_intrinsic(const char *name, uint8_t flags, const uint8_t *operands, size_t nsrc, char **indices, size_t nindex);
