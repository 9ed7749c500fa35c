# Kinds of statement from public bug reports against lineage tools. The answers are model-labelled.

- id: pg-viewdef-parenthesised-joins
  about: A view as the server prints it back, with nested join parentheses and casts
  dialect: postgres
  database: school
  schema: public
  catalog:
    school.public.pupils: {pupil_id: integer, surname: text, form_id: integer}
    school.public.forms: {form_id: integer, label: text, tutor_id: integer}
    school.public.tutors: {tutor_id: integer, initials: text}
  sql: |
    CREATE VIEW public.register AS
     SELECT p.pupil_id,
        (((p.surname)::text || ' / '::text) || (f.label)::text) AS entry,
        t.initials AS tutor
       FROM ((pupils p
         JOIN forms f ON ((f.form_id = p.form_id)))
         LEFT JOIN tutors t ON ((t.tutor_id = f.tutor_id)));
  tables:
    school.public.register: [school.public.forms, school.public.pupils, school.public.tutors]
  columns:
    school.public.register.pupil_id: [school.public.pupils.pupil_id]
    school.public.register.entry: [school.public.forms.label, school.public.pupils.surname]
    school.public.register.tutor: [school.public.tutors.initials]

- id: pg-delete-returning-insert
  about: A writable CTE deletes rows and the outer INSERT files them elsewhere
  dialect: postgres
  database: school
  schema: public
  catalog:
    school.public.enrolments: {pupil_id: integer, course: text, left_on: date}
    school.past.enrolments: {pupil_id: integer, course_name: text, ended_on: date}
  sql: |
    WITH gone AS (
      DELETE FROM enrolments WHERE left_on < current_date RETURNING *
    )
    INSERT INTO past.enrolments SELECT * FROM gone;
  tables:
    school.past.enrolments: [school.public.enrolments]
  columns:
    school.past.enrolments.pupil_id: [school.public.enrolments.pupil_id]
    school.past.enrolments.course_name: [school.public.enrolments.course]
    school.past.enrolments.ended_on: [school.public.enrolments.left_on]

- id: pg-dollar-parameters
  about: Statement statistics text, in which constants have become $1, $2 and $3
  dialect: postgres
  database: school
  schema: public
  catalog:
    school.public.marks: {pupil_id: integer, subject: text, score: numeric, term: integer}
    school.public.reports: {pupil_id: integer, subject: text, percent: numeric, issued_by: text}
  sql: |
    INSERT INTO reports (pupil_id, subject, percent, issued_by)
    SELECT pupil_id, subject, round(score * $1, 1), $2 FROM marks WHERE term = $3
  tables:
    school.public.reports: [school.public.marks]
  columns:
    school.public.reports.pupil_id: [school.public.marks.pupil_id]
    school.public.reports.subject: [school.public.marks.subject]
    school.public.reports.percent: [school.public.marks.score]

- id: pg-on-conflict-excluded
  about: ON CONFLICT DO UPDATE sends an EXCLUDED value into a column that the insert does not list
  dialect: postgres
  database: school
  schema: public
  catalog:
    school.intake.contacts: {pupil_id: integer, phone: text, given_at: timestamp}
    school.public.guardians: {pupil_id: integer, phone: text, first_seen_at: timestamp, last_seen_at: timestamp}
  sql: |
    INSERT INTO guardians AS g (pupil_id, phone, first_seen_at)
    SELECT pupil_id, phone, given_at FROM intake.contacts
    ON CONFLICT (pupil_id) DO UPDATE
    SET phone = coalesce(EXCLUDED.phone, g.phone), last_seen_at = EXCLUDED.first_seen_at;
  tables:
    school.public.guardians: [school.intake.contacts]
  columns:
    school.public.guardians.pupil_id: [school.intake.contacts.pupil_id]
    school.public.guardians.phone: [school.intake.contacts.phone]
    school.public.guardians.first_seen_at: [school.intake.contacts.given_at]
    school.public.guardians.last_seen_at: [school.intake.contacts.given_at]

- id: pg-recursive-cte
  about: A recursive CTE with a column list, whose recursive branch brings in a new column
  dialect: postgres
  database: school
  schema: public
  catalog:
    school.public.topics: {topic_id: integer, parent_id: integer, title: text, short_title: text}
  sql: |
    CREATE TABLE topic_paths AS
    WITH RECURSIVE walk (node, trail, depth) AS (
      SELECT topic_id, title, 1 FROM topics WHERE parent_id IS NULL
      UNION ALL
      SELECT t.topic_id, w.trail || ' > ' || t.short_title, w.depth + 1
      FROM topics t JOIN walk w ON t.parent_id = w.node
    )
    SELECT * FROM walk;
  tables:
    school.public.topic_paths: [school.public.topics]
  columns:
    school.public.topic_paths.node: [school.public.topics.topic_id]
    school.public.topic_paths.trail: [school.public.topics.short_title, school.public.topics.title]

- id: pg-cte-shadows-table
  about: A CTE takes the name of the table it reads, while a qualified name still means the table
  dialect: postgres
  database: school
  schema: public
  catalog:
    school.public.marks: {pupil_id: integer, score: numeric, bonus: numeric}
  sql: |
    CREATE TABLE moderated AS
    WITH marks AS (SELECT pupil_id, bonus AS score FROM marks)
    SELECT m.pupil_id, m.score AS extra, plain.score AS base
    FROM marks m JOIN public.marks plain ON plain.pupil_id = m.pupil_id;
  tables:
    school.public.moderated: [school.public.marks]
  columns:
    school.public.moderated.pupil_id: [school.public.marks.pupil_id]
    school.public.moderated.extra: [school.public.marks.bonus]
    school.public.moderated.base: [school.public.marks.score]

- id: pg-plpgsql-procedure
  about: A PL/pgSQL procedure with a tagged dollar quote, a temp table, IF and a handler
  dialect: postgres
  database: school
  schema: public
  catalog:
    school.public.attendance: {pupil_id: integer, day: date, present: boolean}
    school.public.absence_totals: {pupil_id: integer, days_missed: integer}
  sql: |
    CREATE OR REPLACE PROCEDURE count_absence(p_from date)
    LANGUAGE plpgsql AS $body$
    DECLARE
      n integer := 0;
    BEGIN
      CREATE TEMP TABLE missed ON COMMIT DROP AS
        SELECT pupil_id, day FROM attendance WHERE NOT present AND day >= p_from;
      GET DIAGNOSTICS n = ROW_COUNT;
      IF n >= 0 THEN
        INSERT INTO absence_totals SELECT pupil_id, count(day) FROM missed GROUP BY pupil_id;
      END IF;
      RAISE NOTICE 'copied from missed; % rows', n;
    EXCEPTION WHEN unique_violation THEN
      NULL;
    END;
    $body$;
  tables:
    school.public.absence_totals: [school.public.attendance]
  columns:
    school.public.absence_totals.pupil_id: [school.public.attendance.pupil_id]
    school.public.absence_totals.days_missed: [school.public.attendance.day]

- id: pg-full-join-using
  about: Star over FULL JOIN ... USING puts the merged key first, which shifts a positional insert
  dialect: postgres
  database: school
  schema: public
  catalog:
    school.public.autumn: {mark: numeric, pupil_id: integer}
    school.public.spring: {pupil_id: integer, grade: numeric}
    school.public.year_marks: {who: integer, first_term: numeric, second_term: numeric}
  sql: |
    INSERT INTO year_marks SELECT * FROM autumn FULL JOIN spring USING (pupil_id);
  tables:
    school.public.year_marks: [school.public.autumn, school.public.spring]
  columns:
    school.public.year_marks.who: [school.public.autumn.pupil_id, school.public.spring.pupil_id]
    school.public.year_marks.first_term: [school.public.autumn.mark]
    school.public.year_marks.second_term: [school.public.spring.grade]

- id: pg-lateral-functions
  about: unnest of two arrays at once and a lateral JSON function
  dialect: postgres
  database: school
  schema: public
  catalog:
    school.public.timetables: {form_id: integer, rooms: 'text[]', periods: 'integer[]', extras: jsonb}
  sql: |
    CREATE TABLE slots AS
    SELECT t.form_id, u.room, u.period, e.key AS extra
    FROM timetables t
    CROSS JOIN LATERAL unnest(t.rooms, t.periods) AS u (room, period)
    LEFT JOIN LATERAL jsonb_each_text(t.extras) e ON true;
  tables:
    school.public.slots: [school.public.timetables]
  columns:
    school.public.slots.form_id: [school.public.timetables.form_id]
    school.public.slots.room: [school.public.timetables.rooms]
    school.public.slots.period: [school.public.timetables.periods]
    school.public.slots.extra: [school.public.timetables.extras]

- id: pg-build-rename-drop
  about: The build, rename, rename, drop sequence of a dbt table model
  dialect: postgres
  database: school
  schema: marts
  catalog:
    school.public.clubs: {club_id: integer, name: text, fee: numeric}
    school.marts.club_fees: {club_id: integer, yearly: numeric}
  sql: |
    BEGIN;
    CREATE TABLE "school"."marts"."club_fees__dbt_tmp" AS (SELECT club_id, fee * 3 AS yearly FROM "school"."public"."clubs");
    ALTER TABLE "school"."marts"."club_fees" RENAME TO "club_fees__dbt_backup";
    ALTER TABLE "school"."marts"."club_fees__dbt_tmp" RENAME TO "club_fees";
    COMMIT;
    DROP TABLE IF EXISTS "school"."marts"."club_fees__dbt_backup" CASCADE;
  tables:
    school.marts.club_fees: [school.public.clubs]
  columns:
    school.marts.club_fees.club_id: [school.public.clubs.club_id]
    school.marts.club_fees.yearly: [school.public.clubs.fee]

- id: pg-search-path
  about: 'SET search_path: each bare name is the first match along the path'
  dialect: postgres
  database: school
  schema: public
  catalog:
    school.exams.papers: {paper_id: integer, room_id: integer, title: text}
    school.public.papers: {paper_id: integer, room_id: integer, title: text}
    school.public.rooms: {room_id: integer, building: text}
  sql: |
    SET search_path TO exams, public;
    CREATE TABLE seating AS
    SELECT p.title, r.building FROM papers p JOIN rooms r ON r.room_id = p.room_id;
  tables:
    school.exams.seating: [school.exams.papers, school.public.rooms]
  columns:
    school.exams.seating.title: [school.exams.papers.title]
    school.exams.seating.building: [school.public.rooms.building]

- id: pg-explain-moves-nothing
  about: EXPLAIN, LIKE, a comment and maintenance mention tables and move no data
  dialect: postgres
  database: school
  schema: public
  catalog:
    school.public.marks: {pupil_id: integer, score: numeric}
    school.public.marks_copy: {pupil_id: integer, score: numeric}
  sql: |
    EXPLAIN INSERT INTO marks_copy SELECT * FROM marks;
    CREATE TABLE marks_blank (LIKE marks INCLUDING ALL);
    COMMENT ON TABLE marks_copy IS 'filled by: insert into marks_copy select * from marks;';
    ANALYZE marks;
    TRUNCATE marks_copy;
  tables: {}
  columns: {}
