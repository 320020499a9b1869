format: jb-book
root: book/index
parts:
  - caption: Start
    numbered: 1
    chapters:
      - file: book/start/creator
      - file: book/start/learning
      - file: book/start/games
  - caption: Learning erodes effort
    numbered: 1
    chapters:
      - file: book/effort/game
      - file: book/effort/one-post
      - file: book/effort/linhedge
      - file: book/effort/linexp3
      - file: book/effort/faster
      - file: book/effort/contest
  - caption: Punishment restores it
    numbered: 1
    chapters:
      - file: book/punishment/hedge
      - file: book/punishment/direction
      - file: book/punishment/utility
      - file: book/punishment/cheap
      - file: book/punishment/specialise
      - file: book/punishment/ceiling
  - caption: Clickbait
    numbered: 1
    chapters:
      - file: book/clickbait/oracle
      - file: book/clickbait/screening
      - file: book/clickbait/cost
      - file: book/clickbait/lower-bound
  - caption: Further
    numbered: 1
    chapters:
      - file: book/further/feed
      - file: book/further/sharper
      - file: book/further/thrifty
      - file: book/further/rare
      - file: book/further/partial
      - file: book/further/dynamics
      - file: book/further/audience
      - file: book/further/closing
  - caption: Guides
    chapters:
      - file: book/guides/algorithm
      - file: book/guides/game
      - file: book/guides/inside
      - file: book/guides/data
      - file: book/guides/sweeps
      - file: book/guides/teaching
      - file: book/guides/contributing
  - caption: Reference
    chapters:
      - file: book/reference/notation
      - file: book/reference/results
      - file: book/reference/sources
      - file: book/reference/api
        sections:
          - file: book/reference/api/content-market
          - file: book/reference/api/content-game
          - file: book/reference/api/content-rules
          - file: book/reference/api/content-punishment
          - file: book/reference/api/content-algorithm
          - file: book/reference/api/content-criteria
          - file: book/reference/api/bounds-effort
          - file: book/reference/api/bounds-punishment
          - file: book/reference/api/bounds-welfare
          - file: book/reference/api/clicks-market
          - file: book/reference/api/clicks-game
          - file: book/reference/api/clicks-rules
          - file: book/reference/api/clicks-mechanism
          - file: book/reference/api/clicks-screens
          - file: book/reference/api/clicks-bounds
          - file: book/reference/api/nash-game
          - file: book/reference/api/nash-checks
          - file: book/reference/api/nash-solving
          - file: book/reference/api/nash-dynamics
          - file: book/reference/api/estimate
          - file: book/reference/api/learning
          - file: book/reference/api/compiling
          - file: book/reference/api/show
          - file: book/reference/api/practice
          - file: book/reference/api/data
          - file: book/reference/api/cores
          - file: book/reference/api/sweep
          - file: book/reference/api/results
      - file: book/reference/speed
      - file: book/reference/bibliography
