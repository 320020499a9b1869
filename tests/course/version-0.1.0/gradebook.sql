BEGIN TRANSACTION;
CREATE TABLE alembic_version (version_num VARCHAR(32) NOT NULL);
INSERT INTO "alembic_version" VALUES('e43177bfe90b');
CREATE TABLE assignment (
	id VARCHAR(32) NOT NULL, 
	name VARCHAR(128) NOT NULL, 
	duedate DATETIME, 
	course_id VARCHAR(128) NOT NULL, 
	PRIMARY KEY (id), 
	UNIQUE (name), 
	FOREIGN KEY(course_id) REFERENCES course (id)
);
INSERT INTO "assignment" VALUES('d70abc9f2b1047cab0cd0179eececda2','problems',NULL,'creators');
CREATE TABLE base_cell (
	id VARCHAR(32) NOT NULL, 
	name VARCHAR(128) NOT NULL, 
	notebook_id VARCHAR(32) NOT NULL, 
	type VARCHAR(50), 
	PRIMARY KEY (id), 
	UNIQUE (name, notebook_id, type), 
	FOREIGN KEY(notebook_id) REFERENCES notebook (id)
);
INSERT INTO "base_cell" VALUES('688b3472f6754c868b6c40d523d8aeef','sample-series-check','afe4ab8692d247b6917c262483c89b34','GradeCell');
INSERT INTO "base_cell" VALUES('41e8e624e0cc4c9e802831ae5a1b5c0c','sample-limit-written','afe4ab8692d247b6917c262483c89b34','GradeCell');
INSERT INTO "base_cell" VALUES('9d1bf0b9b48d40ada344d928fc35f8d2','sample-clicks-check','afe4ab8692d247b6917c262483c89b34','GradeCell');
INSERT INTO "base_cell" VALUES('f19440d2984542178b5da756ff3eb0a2','sample-series-answer','afe4ab8692d247b6917c262483c89b34','SolutionCell');
INSERT INTO "base_cell" VALUES('c8fb2355e63a4568835fb29acf43527a','sample-limit-written','afe4ab8692d247b6917c262483c89b34','SolutionCell');
INSERT INTO "base_cell" VALUES('7e6de367622547eb879122417853dc02','sample-clicks-answer','afe4ab8692d247b6917c262483c89b34','SolutionCell');
CREATE TABLE comment (
	id VARCHAR(32) NOT NULL, 
	notebook_id VARCHAR(32), 
	cell_id VARCHAR(32), 
	auto_comment TEXT, 
	manual_comment TEXT, 
	PRIMARY KEY (id), 
	UNIQUE (cell_id, notebook_id), 
	FOREIGN KEY(notebook_id) REFERENCES submitted_notebook (id), 
	FOREIGN KEY(cell_id) REFERENCES base_cell (id)
);
CREATE TABLE course (
	id VARCHAR(128) NOT NULL, 
	PRIMARY KEY (id), 
	UNIQUE (id)
);
INSERT INTO "course" VALUES('creators');
INSERT INTO "course" VALUES('default_course');
CREATE TABLE grade (
	id VARCHAR(32) NOT NULL, 
	notebook_id VARCHAR(32), 
	cell_id VARCHAR(32), 
	auto_score FLOAT, 
	manual_score FLOAT, 
	extra_credit FLOAT, 
	needs_manual_grade BOOLEAN NOT NULL, 
	PRIMARY KEY (id), 
	UNIQUE (cell_id, notebook_id), 
	FOREIGN KEY(notebook_id) REFERENCES submitted_notebook (id), 
	FOREIGN KEY(cell_id) REFERENCES base_cell (id)
);
CREATE TABLE grade_cells (
	id VARCHAR(32) NOT NULL, 
	max_score FLOAT NOT NULL, 
	cell_type VARCHAR(8) NOT NULL, 
	PRIMARY KEY (id), 
	FOREIGN KEY(id) REFERENCES base_cell (id)
);
INSERT INTO "grade_cells" VALUES('688b3472f6754c868b6c40d523d8aeef',3.0,'code');
INSERT INTO "grade_cells" VALUES('41e8e624e0cc4c9e802831ae5a1b5c0c',2.0,'markdown');
INSERT INTO "grade_cells" VALUES('9d1bf0b9b48d40ada344d928fc35f8d2',5.0,'code');
CREATE TABLE notebook (
	id VARCHAR(32) NOT NULL, 
	name VARCHAR(128) NOT NULL, 
	assignment_id VARCHAR(32), 
	kernelspec VARCHAR(1024), 
	PRIMARY KEY (id), 
	UNIQUE (name, assignment_id), 
	FOREIGN KEY(assignment_id) REFERENCES assignment (id)
);
INSERT INTO "notebook" VALUES('afe4ab8692d247b6917c262483c89b34','problems','d70abc9f2b1047cab0cd0179eececda2','{"display_name": "Python 3", "language": "python", "name": "python3"}');
CREATE TABLE solution_cells (
	id VARCHAR(32) NOT NULL, 
	PRIMARY KEY (id), 
	FOREIGN KEY(id) REFERENCES base_cell (id)
);
INSERT INTO "solution_cells" VALUES('f19440d2984542178b5da756ff3eb0a2');
INSERT INTO "solution_cells" VALUES('c8fb2355e63a4568835fb29acf43527a');
INSERT INTO "solution_cells" VALUES('7e6de367622547eb879122417853dc02');
CREATE TABLE source_cell (
	id VARCHAR(32) NOT NULL, 
	name VARCHAR(128) NOT NULL, 
	cell_type VARCHAR(8) NOT NULL, 
	locked BOOLEAN NOT NULL, 
	source TEXT, 
	checksum VARCHAR(128), 
	notebook_id VARCHAR(32), 
	PRIMARY KEY (id), 
	UNIQUE (name, notebook_id), 
	FOREIGN KEY(notebook_id) REFERENCES notebook (id)
);
INSERT INTO "source_cell" VALUES('469468ed7be94a8fb52b6c459be81d8f','sample-series-title','markdown',1,'## 1. Discounted rounds

*Code · easy · 5 min · 3 marks*','21381446ba28e2e9beb3f0d7bb71942c','afe4ab8692d247b6917c262483c89b34');
INSERT INTO "source_cell" VALUES('e0943b28b81b431bafcc077697612b2a','sample-series-text-0','markdown',1,'Add up $\beta^t$ over the first `horizon` rounds, from $t = 0$.','c39dd8a00f91938b40d1b7e39aaff231','afe4ab8692d247b6917c262483c89b34');
INSERT INTO "source_cell" VALUES('3c1f854f26474e70a5d4869815e96bd4','sample-series-setup','code',1,'# Set-up: clears all variables first.
%reset -f
import numpy as np

discount = 0.887  # β
horizon = 7','7971bd6bb1ab0d16fe86e824b6d2dee1','afe4ab8692d247b6917c262483c89b34');
INSERT INTO "source_cell" VALUES('a32b9d3d2b2c4e799a8d873ad1db614f','sample-series-answer','code',0,'def answer():
    """The sum."""
    raise NotImplementedError
','a11870fd3dc1225c9395653db3f1bf8d','afe4ab8692d247b6917c262483c89b34');
INSERT INTO "source_cell" VALUES('9012d90933244b40bfa812455d5a81d3','sample-series-check','code',1,'# Check
assert 1 < answer() < horizon
### BEGIN HIDDEN TESTS
discount = 0.887
horizon = 7
def _hidden_check():
    terms = discount ** np.arange(horizon)
    assert np.isclose(answer(), terms.sum()), "SECRET"
_hidden_check()
### END HIDDEN TESTS','5be806bd976263fe5b5e8c5160387a67','afe4ab8692d247b6917c262483c89b34');
INSERT INTO "source_cell" VALUES('ba92a076405643db95373c37fff22ef7','sample-limit-title','markdown',1,'## 2. The limit

*Pencil · easy · 5 min · 2 marks*','3b31c52c617338f282fac8b7a7260f3e','afe4ab8692d247b6917c262483c89b34');
INSERT INTO "source_cell" VALUES('4c5603b56d7d4c76bf0972478ebb28d1','sample-limit-text-0','markdown',1,'What is $\sum_{t \ge 0} \beta^t$?','9da780a7549a59b64e22b41acb42f9cf','afe4ab8692d247b6917c262483c89b34');
INSERT INTO "source_cell" VALUES('259922fffa5d4d4ba2befc9c829178cd','sample-limit-written','markdown',0,'YOUR ANSWER HERE','64a8a46515e7f7e26eef43c8e0c14dde','afe4ab8692d247b6917c262483c89b34');
INSERT INTO "source_cell" VALUES('dc009514fe084713aca1bdc5d8a47f54','sample-clicks-title','markdown',1,'## 3. Two clicks

*Code · medium · 10 min · 5 marks*','895fb66795545552f0b0adb1c69d76d5','afe4ab8692d247b6917c262483c89b34');
INSERT INTO "source_cell" VALUES('1f941a0eef87479c9f7ea301180dd521','sample-clicks-text-0','markdown',1,'Two users each click with probability `rate`. Estimate the chance that both do, from `runs` trials.','115860874c999d0391e5dd571231a9d9','afe4ab8692d247b6917c262483c89b34');
INSERT INTO "source_cell" VALUES('9b400074885e4e73ac98a38341ca75f0','sample-clicks-setup','code',1,'# Set-up: clears all variables first.
%reset -f
import numpy as np

rate = 0.626
runs = 100_000','18ab2f89911570db3d7ca7fc019d16fc','afe4ab8692d247b6917c262483c89b34');
INSERT INTO "source_cell" VALUES('8a1b7c1cd10445a48aeead965a1b460e','sample-clicks-answer','code',0,'def answer():
    """The estimate."""
    raise NotImplementedError
','2a1bf6ae61b5c8eeea148d240be09b5f','afe4ab8692d247b6917c262483c89b34');
INSERT INTO "source_cell" VALUES('4718cafdfacf48aa9ffc3701626608ab','sample-clicks-check','code',1,'# Check
assert 0 < answer() < 1
### BEGIN HIDDEN TESTS
rate = 0.626
def _hidden_check():
    assert abs(answer() - rate**2) < 5 * rate * np.sqrt((1 - rate**2) / runs), "SECRET"
_hidden_check()
### END HIDDEN TESTS','f8073f3deae8ca89b5b6371e13c4bc58','afe4ab8692d247b6917c262483c89b34');
CREATE TABLE student (
	id VARCHAR(128) NOT NULL, 
	first_name VARCHAR(128), 
	last_name VARCHAR(128), 
	email VARCHAR(128), 
	lms_user_id VARCHAR(128), 
	PRIMARY KEY (id)
);
CREATE TABLE submitted_assignment (
	id VARCHAR(32) NOT NULL, 
	assignment_id VARCHAR(32), 
	student_id VARCHAR(128), 
	timestamp DATETIME, 
	extension DATETIME, 
	PRIMARY KEY (id), 
	UNIQUE (assignment_id, student_id), 
	FOREIGN KEY(assignment_id) REFERENCES assignment (id), 
	FOREIGN KEY(student_id) REFERENCES student (id)
);
CREATE TABLE submitted_notebook (
	id VARCHAR(32) NOT NULL, 
	assignment_id VARCHAR(32), 
	notebook_id VARCHAR(32), 
	flagged BOOLEAN, 
	late_submission_penalty FLOAT, 
	PRIMARY KEY (id), 
	UNIQUE (notebook_id, assignment_id), 
	FOREIGN KEY(assignment_id) REFERENCES submitted_assignment (id), 
	FOREIGN KEY(notebook_id) REFERENCES notebook (id)
);
CREATE TABLE task_cells (
	id VARCHAR(32) NOT NULL, 
	max_score FLOAT NOT NULL, 
	cell_type VARCHAR(8) NOT NULL, 
	PRIMARY KEY (id), 
	FOREIGN KEY(id) REFERENCES base_cell (id)
);
COMMIT;
