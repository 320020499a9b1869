title: Creators and the Algorithm
author: the book's contributors
copyright: "2027"
only_build_toc_files: true
exclude_patterns: [".*", _build, benchmarks, companion, dist, node_modules, tests]

execute:
  execute_notebooks: inline  # runs every page afresh, and lets prose quote a value with {eval}
  eval_regex: ".+"
  run_in_temp: true
  timeout: 300
  stderr_output: error
  raise_on_error: true
  show_tb: true

html:
  favicon: book/_static/mark.svg

parse:
  myst_enable_extensions: [amsmath, colon_fence, deflist, dollarmath]

repository:
  url: ""  # book/_ext/launch.py takes it from BOOK_REPO_URL or GITHUB_REPOSITORY
  branch: main

latex:
  latex_engine: xelatex
  use_jupyterbook_latex: false
  latex_documents:
    targetname: creators-and-the-algorithm.tex

sphinx:
  local_extensions:
    execution: book/_ext  # puts the whole folder on the path
  config:
    # The whole list, because Jupyter Book's own includes sphinx_thebe, whose script throws on every page.
    extensions:
      - sphinx_copybutton
      - myst_nb
      - jupyter_book
      - sphinx_comments
      - sphinx_external_toc
      - sphinx_design
      - sphinx_book_theme
      - sphinx_exercise
      - sphinxcontrib.bibtex
      - sphinx.ext.autodoc
      - sphinx.ext.napoleon
      - answers
      - api
      - arcade
      - code_links
      - editors
      - execution
      - figures
      - finished
      - folds
      - guesses
      - lab
      - launch
      - lookup
      - meanings
      - offline_maths
      - polish
      - printed
      - reading
      - runtime
    language: en
    bibtex_bibfiles: [book/references.bib]
    bibtex_reference_style: author_year
    bibtex_default_style: plain
    exercise_style: solution_follow_exercise
    nb_render_markdown_format: myst
    nb_merge_streams: true
    nb_code_prompt_show: Show the code
    nb_code_prompt_hide: Hide the code
    default_role: literal
    nitpick_ignore_regex: [["py:(exc|class|obj)", ".*"]]  # names in docstrings need not be links
    copybutton_exclude: .linenos, .gp, .go  # an example is copied without its prompts and output
    autosummary_generate: false
    autodoc_member_order: bysource
    autodoc_inherit_docstrings: false
    autodoc_typehints: none
    napoleon_use_ivar: true
    napoleon_attr_annotations: false
    add_module_names: false
    toc_object_entries_show_parents: hide
    html_static_path: [book/_static]
    html_logo: book/_static/mark.svg
    templates_path: [book/_templates]
    html_css_files: [look.css, icons.css, book.css, finding.css, asking.css]
    html_js_files:
      - [loading.js, {defer: defer}]
      - [kept.js, {defer: defer}]
      - [guesses.js, {defer: defer}]
      - [folds.js, {defer: defer}]
      - [numbers.js, {defer: defer}]
      - [answers.js, {defer: defer}]
      - [finished.js, {defer: defer}]
      - [your-work.js, {defer: defer}]
      - [place.js, {defer: defer}]
      - [navigation.js, {defer: defer}]
      - [meanings.js, {defer: defer}]
      - [search.js, {defer: defer}]
    mathjax3_config:
      chtml: {matchFontHeight: false, scale: 1.075}  # as tall as Source Serif, even in a fold or before it loads
      options:
        menuOptions: {settings: {inTabOrder: false}}
    html_theme_options:
      navbar_persistent: []  # or the theme shows a second search bar
      primary_sidebar_end: [your-work.html]
      search_bar_text: Search this book
      use_fullscreen_button: false
      back_to_top_button: false  # it floats over the text
      logo: {text: Creators and the Algorithm, alt_text: ""}
      extra_footer: >-
        Text under CC BY 4.0 (except results derived from MovieLens), code under the MIT licence.
        Set in Adobe's Source Serif and Source Sans, under the SIL Open Font License.
        Python in the page is Pyodide (MPL 2.0), with NumPy (BSD) and CodeMirror (MIT).
    latex_additional_files: [book/_ext/printed.sty]
    latex_domain_indices: false
    latex_show_pagerefs: true
    latex_table_style: [booktabs]
    latex_elements:
      papersize: a4paper
      pointsize: 11pt
      extraclassoptions: oneside
      fncychap: ""
      makeindex: ""
      printindex: ""
      fvset: \fvset{fontsize=\footnotesize}
      sphinxsetup: verbatimforcewraps, pre_border-width=0pt, pre_border-radius=0pt
      tableofcontents: \renewcommand\contentsname{Contents}\sphinxtableofcontents  # not the first part's caption
      preamble: \usepackage{printed}
