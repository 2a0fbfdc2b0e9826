- insert:
    - id: test-faults
      name: test-faults
