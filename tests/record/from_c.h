// What c_test.cpp asks a C unit to do.
#ifndef TESTS_RECORD_FROM_C_H_
#define TESTS_RECORD_FROM_C_H_

#ifdef __cplusplus
extern "C" {
#endif

void NoteFromC(const char* key);
void NotePiecesFromC(const char* name, int arity);
void RunScopesInC(int depth, void (*inside)(void));
void JumpOverSampledScopes(int jumps, void (*inside)(void));
void JumpOverTimers(int jumps, void (*inside)(void));

#ifdef __cplusplus
}
#endif

#endif  // TESTS_RECORD_FROM_C_H_
