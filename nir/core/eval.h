/* The ALU evaluators, generated from nir/tables/opcodes.py. cffi reads this file too, so it holds only declarations. */

/* Apply `op`, an index into ALU_OPS, to `count` elements.
 *
 * `bits` is the width of the op's unsized types, and is ignored if it has none. Elements are packed
 * at their own width; a boolean is a byte, 0 or 1. A source of a per-component op is a run of `count`
 * elements, and a fixed-size vector of n components is n such runs, one after another; likewise `dest`.
 * `strides[i]` is 1, or 0 if each run of source i is a single element that stands for all `count`.
 *
 * `float_controls` is Mesa's float_controls_execution_mode. It has three bits, for 16-, 32- and 64-bit floats, for
 * each of: preserve denormals (0x7), flush them (0x38), round to nearest even (0x1c0), round toward zero (0xe00).
 *
 * The buffers are the caller's, are borrowed only for this call, and `dest` must not overlap a source.
 * Any thread may call it, in the default floating-point environment.
 * Returns non-zero, leaving `dest` untouched, if there is no such op or it is not defined at `bits`. */
int nir_eval(unsigned op, unsigned bits, unsigned float_controls, size_t count, const void *const *srcs,
             const size_t *strides, void *dest);

/* Evaluate a formula, which is a straight run of ops on scalar terms, in `count` lanes. Its words are:
 *
 *   the float controls, the number of terms, and how many of those at the start are inputs;
 *   for each term: the bytes of an element, whether it is uniform, a buffer's number (all ones for none) and a row;
 *   for each instruction: an op, `bits`, and a term for each component of its result and then of its sources.
 *
 * A row has `count` elements, or one if the term is uniform. Instructions with a uniform result run before the others.
 * `sizes` has the bytes of each buffer. Rows that are written must not overlap others. Any thread may call it.
 * Returns 1, leaving the buffers untouched, if the words do not fit them or the ops, and 2 if memory runs out. */
int nir_eval_formula(const uint32_t *words, size_t num_words, size_t count, char **buffers, const size_t *sizes,
                     size_t num_buffers);
