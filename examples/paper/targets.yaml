# The targets of the experiment. Give a paid one its input-price and output-price, so that the run can be priced.
targets:
  smollm2:
    base-url: http://127.0.0.1:8080/v1
    model: smollm2
    max-tokens: 16
