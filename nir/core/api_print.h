/* NIR text. docs/nir-text.md gives the format. These work on a shader that does not validate, too. */

/* With a `count` of 0, the whole shader, with source locations if asked. Otherwise a line for each subject, joined by
 * newlines and spelt as in the whole: a subject is an instruction, an if, a loop, a variable, a function or a type.
 * Either takes time linear in the shader, so ask for many subjects at once.
 * Returns the size of `*text`, which is ASCII. Give `*text` to nir_free_text, whatever the result. */
int nir_print(nir_shader *s, const uint32_t *subjects, size_t count, int locations, char **text);
void nir_free_text(char *text);

/* For each handle below `count`: the N of a value's `%N`, or of the `bN` that a marker starts; -1 for other nodes. */
void nir_text_numbers(nir_shader *s, int32_t *numbers, size_t count);
