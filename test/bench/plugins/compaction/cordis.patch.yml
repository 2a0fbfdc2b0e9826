- insert:
    - id: bench-compaction
      name: bench-compaction
