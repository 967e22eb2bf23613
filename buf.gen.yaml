version: v2
clean: true
plugins:
  - local: protoc-gen-es
    out: libs/proto
    opt: [target=ts, import_extension=ts]
