- insert:
    - id: compaction-manager
      name: dsh-compaction-manager
