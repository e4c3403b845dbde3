// The yardstick for inference: llama.cpp with its defaults, driven as its own benchmark drives it.
// Usage: plain_llama MODEL THREADS. For each line "PROMPT_TOKENS REPLY_TOKENS" it prints the two speeds.
#include <llama.h>

#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <vector>

static double seconds() {
    return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

int main(int argc, char **argv) {
    if (argc != 3) return 2;
    llama_log_set([](ggml_log_level, const char *, void *) {}, nullptr);
    llama_backend_init();
    llama_model *model = llama_model_load_from_file(argv[1], llama_model_default_params());
    if (!model) return 1;
    llama_context_params parameters = llama_context_default_params();
    parameters.n_ctx = 4096;
    parameters.n_threads = parameters.n_threads_batch = std::atoi(argv[2]);
    llama_context *context = llama_init_from_model(model, parameters);
    llama_sampler *greedy = llama_sampler_init_greedy();

    int prompt_tokens, reply_tokens;
    while (std::scanf("%d %d", &prompt_tokens, &reply_tokens) == 2) {
        llama_memory_clear(llama_get_memory(context), false);
        std::vector<llama_token> prompt(prompt_tokens);
        for (llama_token &token : prompt) token = 100 + std::rand() % 30000;
        double start = seconds();
        if (llama_decode(context, llama_batch_get_one(prompt.data(), prompt_tokens))) return 1;
        double read = seconds();
        for (int done = 0; done < reply_tokens; done++) {
            llama_token token = llama_sampler_sample(greedy, context, -1);
            if (llama_decode(context, llama_batch_get_one(&token, 1))) return 1;
        }
        std::printf("%f %f\n", prompt_tokens / (read - start), reply_tokens / (seconds() - read));
        std::fflush(stdout);
    }
}
