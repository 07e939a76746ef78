# Made-up callers for trying the Loans contract.
- { id: shed, roles: [keeper], secret: example-shed }
- { id: first, roles: [neighbour], secret: example-first }
- { id: second, roles: [neighbour], secret: example-second }
