- insert:
    - id: test-instruments
      name: test-instruments
