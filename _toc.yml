# A `title` is the sidebar's short label. The page keeps its own heading, which states the finding.
format: jb-book
root: book/index
parts:
  - caption: Start
    numbered: 1
    chapters:
      - file: book/start/creator
        title: Be the creator
      - file: book/start/learning
        title: Online learning
      - file: book/start/games
        title: Games
  - caption: Laboratory
    chapters:
      - file: book/start/lab
        title: Solve your own market
  - caption: Learning erodes effort
    numbered: 1
    chapters:
      - file: book/effort/game
        title: The producers' game
      - file: book/effort/one-post
        title: One post
      - file: book/effort/linhedge
        title: LinHedge
      - file: book/effort/linexp3
        title: LinEXP3
      - file: book/effort/faster
        title: Learning faster
      - file: book/effort/contest
        title: Ranking as a contest
  - caption: Punishment restores it
    numbered: 1
    chapters:
      - file: book/punishment/hedge
        title: PunishHedge
      - file: book/punishment/direction
        title: One prescribed topic
      - file: book/punishment/utility
        title: Individual criteria
      - file: book/punishment/cheap
        title: Cheap effort
      - file: book/punishment/specialise
        title: When to specialise
      - file: book/punishment/ceiling
        title: The ceiling
  - caption: Clickbait
    numbered: 1
    chapters:
      - file: book/clickbait/oracle
        title: The oracle
      - file: book/clickbait/screening
        title: Screening
      - file: book/clickbait/cost
        title: What screening costs
      - file: book/clickbait/lower-bound
        title: The lower bound
  - caption: Further
    numbered: 1
    chapters:
      - file: book/further/feed
        title: Designing the feed
      - file: book/further/sharper
        title: A sharper test
      - file: book/further/thrifty
        title: A thriftier index
      - file: book/further/rare
        title: Rare clicks
      - file: book/further/partial
        title: Noisy punishment
      - file: book/further/dynamics
        title: Learning producers
      - file: book/further/audience
        title: A real audience
      - file: book/further/closing
        title: Lessons and questions
  - caption: Guides
    chapters:
      - file: book/guides/page
      - file: book/guides/algorithm
      - file: book/guides/game
      - file: book/guides/inside
      - file: book/guides/data
      - file: book/guides/sweeps
      - file: book/guides/teaching
      - file: book/guides/contributing
  - caption: Reference
    chapters:
      - file: book/reference/glossary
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
          - file: book/reference/api/show-controls
          - file: book/reference/api/practice
          - file: book/reference/api/data
          - file: book/reference/api/cores
          - file: book/reference/api/sweep
          - file: book/reference/api/results
      - file: book/reference/speed
      - file: book/reference/bibliography
