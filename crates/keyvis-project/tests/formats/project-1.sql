-- A project.sqlite of format version 1, dumped. It never changes.
PRAGMA user_version = 1;
PRAGMA foreign_keys = OFF;
BEGIN TRANSACTION;
CREATE TABLE drafts (id INTEGER PRIMARY KEY, html TEXT NOT NULL) STRICT;
INSERT INTO "drafts" VALUES(1,'<meta name="kv:size" content="400x200"><h1 data-kv-id="title">Hello</h1><p data-kv-id="a">One</p><p data-kv-id="b">Two</p>
');
CREATE TABLE head (number INTEGER NOT NULL) STRICT;
INSERT INTO "head" VALUES(3);
CREATE TABLE versions (
        number INTEGER PRIMARY KEY,
        parent INTEGER REFERENCES versions CHECK (parent < number),
        extends INTEGER REFERENCES versions CHECK (extends < number),
        draft INTEGER NOT NULL REFERENCES drafts,
        edits TEXT NOT NULL,
        settings TEXT NOT NULL,
        fonts TEXT NOT NULL,
        author TEXT NOT NULL,
        summary TEXT NOT NULL,
        name TEXT UNIQUE,
        time TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%SZ'))
    ) STRICT;
INSERT INTO "versions" VALUES(1,NULL,NULL,1,'[]','{"html":"","brief":{"goal":"","stance":"organic-nature","editableFields":[],"constraints":[]}}','[]','cli','started the project','first','2026-12-26T08:14:18Z');
INSERT INTO "versions" VALUES(2,1,1,1,'[{"op":"set_text","id":"title","text":"Good morning"}]','{"html":"","brief":{"goal":"","stance":"organic-nature","editableFields":[],"constraints":[]}}','[]','cli','title text changed from "Hello" to "Good morning"; title resized from 79x34.3 to 215.9x34.3; title moved 68.5 px left',NULL,'2026-12-26T08:14:18Z');
INSERT INTO "versions" VALUES(3,2,2,1,'[{"op":"set_style","id":"a","css":"color: red"},{"op":"set_tone","id":"a","tone":"accent"},{"op":"set_role","id":"a","role":"label"},{"op":"set_anim","id":"a","preset":"popIn"},{"op":"set_anim","id":"a","delay":200.0},{"op":"set_keyframe","id":"a","property":"opacity","time":0.0,"value":"0.5"},{"op":"set_palette","palette":{"ink":"#000080"}},{"op":"set_stance","stance":"kinetic-poster"},{"op":"move","id":"a","dx":4.0,"dy":4.0},{"op":"resize","id":"a","width":90.0,"height":20.0},{"op":"insert","id":"a","position":"after","html":"<hr>"},{"op":"duplicate","id":"b"},{"op":"remove","id":"b-copy"},{"op":"reorder","id":"b","index":0},{"op":"group","ids":["a","b"],"new_id":"pair"},{"op":"ungroup","id":"pair"},{"op":"hide","id":"b","hidden":true},{"op":"set_icon","id":"a","icon":"star"},{"op":"set_size","width":400,"height":300},{"op":"set_duration","duration":2000.0},{"op":"set_background","background":"white"},{"op":"set_camera","preset":"none"},{"op":"lock","id":"a","locked":true}]','{"html":"","brief":{"goal":"","stance":"organic-nature","editableFields":[],"constraints":[]}}','[]','cli','canvas changed from 400x200 to 400x300; length changed from 3000 ms to 2000 ms; background changed from #eef0e2 to #111010; and 21 more',NULL,'2026-12-26T08:14:18Z');
CREATE INDEX versions_by_parent ON versions (parent);
COMMIT;
