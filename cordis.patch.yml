- insert:
    - id: great-plan
      name: dsh-great-plan
