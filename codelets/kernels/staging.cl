// Threads that each stored a large struct would touch every memory sector several times. So they leave their results in
// local memory, and the work-group stores those word by word. AST_STAGED_WORDS is the words of a result, or else 0.

typedef struct {
  uint words[AST_STAGED_WORDS > 0 ? AST_STAGED_WORDS : 1];
} ast_result_words;

// Each has an entry for each thread.
typedef struct {
  AST_LOCAL_SPACE ast_result* results;
  AST_LOCAL_SPACE ulong* places; // one more than the flat index, or 0 if the thread has no result
} ast_staging;

#define AST_BEGIN_STAGING                                                                                              \
  __local ast_result_words staged_words[AST_STAGED_WORDS > 0 ? AST_THREADS : 1] __attribute__((aligned(16)));          \
  __local ulong staged_places[AST_STAGED_WORDS > 0 ? AST_THREADS : 1];                                                 \
  const ast_staging staging = {(AST_LOCAL_SPACE ast_result*)staged_words, staged_places};                              \
  if (AST_STAGED_WORDS > 0) staged_places[get_local_id(0)] = 0;

AST_INLINE void ast_stage_or_store(ast_staging staging, ulong flat, ast_result value AST_PARAMETERS) {
  if (AST_STAGED_WORDS > 0) {
    staging.results[get_local_id(0)] = value;
    staging.places[get_local_id(0)] = flat + 1;
  } else {
    AST_STORE(flat, value);
  }
}

// The whole work-group calls it.
AST_INLINE void ast_end_staging(ast_staging staging AST_PARAMETERS) {
  if (AST_STAGED_WORDS == 0) return;
  const uint words = sizeof(ast_result_words) / sizeof(uint);
  barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
  for (uint turn = 0; turn < words; ++turn) {
    const uint word = turn * AST_THREADS + get_local_id(0);
    const ulong place = staging.places[word / words];
    if (place > 0)
      ((__global uint*)(AST_OUT + (place - 1)))[word % words] = ((AST_LOCAL_SPACE const uint*)staging.results)[word];
  }
}
