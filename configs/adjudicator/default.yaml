# The default settings. Copy this file, and pass it as --settings, or save it as settings.yaml in
# the folder that `ssa-wargame doctor` shows. Paths are relative to the file.
version: 1

model:
  backend: auto # or ollama, embedded, openai, module:factory
  name: null # llama3.1:8b on Ollama; HuggingFaceTB/SmolLM2-1.7B-Instruct embedded
  host: null # this machine. Game text goes to any host named here
  api_key_env: null # the environment variable that holds the server's key
  timeout_seconds: 300
  context_tokens: 4096
  number_format: auto # embedded only: bfloat16 or float32 arithmetic
  device: auto # embedded only: cpu, cuda or mps
  hub_token_env: null # for downloads: the environment variable that holds a Hugging Face token

reviewer: null # the same keys as `model`, for a second opinion
staff_models: {} # more models, by name, for a staff's roles. Each has the keys of `model`
encoder: sentence-transformers/all-MiniLM-L6-v2 # a hub name or a folder
adapter: null # the shipped one, or a file from `ssa-wargame adapt`
judge: MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli # a hub name or a folder
judge_tuning: null # the shipped one, or a file from `ssa-wargame adapt --judge`
precedents: null # precedents.json, beside settings.yaml
doctrine:
  folder: null # .txt, .md, .docx and .pdf files
  tokens: 120
  tokens_per_source: 80

min_confidence: 0.6
prose: false
