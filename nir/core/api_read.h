/* Reading the IR, a batch at a time. nir/views/reader.py is the caller.
 *
 * Each function returns the size in bytes of its answer, which is in `out` if that is no more than `room`.
 * Words have 32 bits and are little-endian. */

enum { NIR_PAGE_NODES = 32 };

/* The nodes from handle `page * NIR_PAGE_NODES` on: the byte offset of each one's record, then the records.
 *
 *     kind op flags bits comps prev next func file line column origin nsrc ndata uses,
 *     (def, aux low, aux high)..., data...
 *
 * `uses` counts no further than 2. A handle that no node has yet reads as a removed node. */
int nir_read_page(nir_shader *s, uint32_t page, char *out, size_t room);

/* Every node from handle `first` on, in the same form. The removed ones share one record.
 * Like a pass, this first validates a shader that Python has changed. */
int nir_read_nodes(nir_shader *s, uint32_t first, char *out, size_t room);

/* The user and the source's number, for each use of a node. */
int nir_read_uses(nir_shader *s, uint32_t handle, char *out, size_t room);

/* For each block of a function: the marker that starts it, its two successors and its immediate dominator. */
int nir_read_cfg(nir_shader *s, uint32_t function, char *out, size_t room);

/* The shader's info, from word `first` on. */
int nir_read_info(nir_shader *s, uint32_t first, char *out, size_t room);

/* The string pool, which only grows, from byte `first` on. */
int nir_read_strings(nir_shader *s, uint32_t first, char *out, size_t room);
