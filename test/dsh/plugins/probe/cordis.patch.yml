- insert:
    - id: test-probe
      name: test-probe
