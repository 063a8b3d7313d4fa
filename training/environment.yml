channels:
  - conda-forge
dependencies:
  - python=3.12.15
  - pytorch-cpu=2.13.0
  - numpy=2.5.4
  - tokenizers=0.23.3
  - safetensors=0.8.0
  - huggingface_hub=1.32.0
  - pyyaml=6.0.3
  - ruff=0.16.9
  - mypy=1.20.0
  - types-pyyaml=6.0.12.20260815
