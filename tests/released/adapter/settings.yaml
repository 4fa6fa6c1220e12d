version: 1
encoder: encoder
adapter: adapter.safetensors
