- insert:
    - id: test-other-card
      name: test-other-card
