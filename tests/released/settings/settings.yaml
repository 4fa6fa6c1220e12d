# The default settings. Copy this file, and pass it as --settings, or save it as settings.yaml in
# the folder that `ssa-wargame doctor` shows. Paths are relative to the file.
version: 1

model:
  backend: embedded # or ollama, embedded, openai, module:factory
  name: HuggingFaceTB/SmolLM2-360M-Instruct # llama3.1:8b on Ollama; HuggingFaceTB/SmolLM2-1.7B-Instruct embedded
  host: null # this machine. Game text goes to any host named here
  api_key_env: null # the environment variable that holds the server's key
  timeout_seconds: 60
  context_tokens: 2048
  number_format: float32 # embedded only: bfloat16 or float32 arithmetic

reviewer: {backend: embedded, name: HuggingFaceTB/SmolLM2-135M-Instruct} # the same keys as `model`, for a second opinion
encoder: sentence-transformers/all-MiniLM-L6-v2 # a hub name or a folder
adapter: null # the shipped one, or a file from `ssa-wargame adapt`
precedents: precedents.json # precedents.json, beside settings.yaml
doctrine:
  folder: doctrine # .txt, .md and .pdf files
  tokens: 100
  tokens_per_source: 80

model_weight: 2
min_confidence: 0.7
prose: true
