"""nbgrader's settings for this assignment. Run nbgrader from this folder."""

c = get_config()  # noqa: F821

c.CourseDirectory.course_id = "creators"

# Seconds before a cell is interrupted, and the memory that a submission may take.
c.Execute.timeout = 30
c.RestartingExecute.memory_gigabytes = 4

# The starter is the stub.
c.ClearSolutions.code_stub = {"python": ""}

# nbgrader would otherwise fail a right answer that prints a warning or a progress bar.
c.IgnorePattern.enabled = True
c.IgnorePattern.pattern = "^"

# nbgrader's own steps, with a kernel that outlives one exercise's crash.
c.Autograde.autograde_preprocessors = [
    "companion.course.grading.RestartingExecute",
    "nbgrader.preprocessors.IgnorePattern",
    "nbconvert.preprocessors.ClearMetadataPreprocessor",
    "nbgrader.preprocessors.LimitOutput",
    "nbgrader.preprocessors.SaveAutoGrades",
    "nbgrader.preprocessors.AssignLatePenalties",
    "nbgrader.preprocessors.CheckCellMetadata",
]
c.ExportApp.plugin_class = "companion.course.grading.MarksExport"
