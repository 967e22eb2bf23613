# The targets of the experiment. Give a paid one its input-price and output-price, so that the run can be priced.
targets:
  smollm2:
    # It runs in the hunt's own process. For a server, put its base-url and model here instead.
    local-model: HuggingFaceTB/SmolLM2-360M-Instruct
    max-tokens: 16
