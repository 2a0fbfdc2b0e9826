- insert:
    - id: test-providers
      name: test-providers
