- insert:
    - id: test-compaction-method
      name: test-compaction-method
