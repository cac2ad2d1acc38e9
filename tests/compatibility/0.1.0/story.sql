BEGIN TRANSACTION;
CREATE TABLE stopgap_answers (
	repository VARCHAR NOT NULL, 
	credential VARCHAR NOT NULL, 
	used_at FLOAT NOT NULL, 
	data BLOB NOT NULL, 
	PRIMARY KEY (repository, credential)
);
CREATE TABLE stopgap_inbox (
	repository VARCHAR NOT NULL, 
	"key" VARCHAR NOT NULL, 
	event VARCHAR NOT NULL, 
	due_at FLOAT NOT NULL, 
	attempts INTEGER NOT NULL, 
	done_at FLOAT, 
	PRIMARY KEY (repository, "key")
);
INSERT INTO "stopgap_inbox" VALUES('acme/widget','closed-11:059ef2f16a06','issues',1768827743.0,0,NULL);
CREATE TABLE stopgap_leases (
	name VARCHAR NOT NULL, 
	holder VARCHAR NOT NULL, 
	token VARCHAR NOT NULL, 
	expires_at FLOAT NOT NULL, 
	PRIMARY KEY (name)
);
CREATE TABLE stopgap_reports (
	repository VARCHAR NOT NULL, 
	"key" VARCHAR NOT NULL, 
	"commit" VARCHAR NOT NULL, 
	run VARCHAR NOT NULL, 
	platform VARCHAR NOT NULL, 
	node VARCHAR NOT NULL, 
	toolchain VARCHAR NOT NULL, 
	at BIGINT NOT NULL, 
	added_at BIGINT NOT NULL, 
	results VARCHAR NOT NULL, 
	probe TEXT NOT NULL, 
	PRIMARY KEY (repository, "key", "commit")
);
INSERT INTO "stopgap_reports" VALUES('acme/widget','ec73dc16e042debff91dc5f4022c3cd0','06ac8e9ac4d70b019145d26bbb76783fe26bd279','618ecf623ece7db295af8ea8aaa2409a','gfx90a+asan','ci-1','rocm-6.2',1768309315,1768309315,'ba8deddac6c79d277369a9c7decb3efbc7423795969ca363a36a9027efc1ad1d','{"probed": {"skip-4043470": ["Conv.Fixed"], "skip-6153218": ["Conv.Hangs"]}, "lifted": []}');
INSERT INTO "stopgap_reports" VALUES('acme/widget','e213cee650cff1f0b5dd2b632d9890ab','06ac8e9ac4d70b019145d26bbb76783fe26bd279','7de8a67498c6db8ed94f06fb801cd1ec','gfx90a+asan','ci-1','rocm-6.2',1768309315,1768309315,'ba8deddac6c79d277369a9c7decb3efbc7423795969ca363a36a9027efc1ad1d','{"probed": {"skip-4043470": ["Conv.Fixed"], "skip-6153218": ["Conv.Hangs"]}, "lifted": []}');
INSERT INTO "stopgap_reports" VALUES('acme/widget','c17fc669176690091ad349096c768cc0','06ac8e9ac4d70b019145d26bbb76783fe26bd279','dfb9af3a5ce7e67bb0e1a4b53b2ad470','gfx942+asan','ci-1','rocm-6.2',1768309315,1768309315,'b83759d84b82697cf4c707525b6908dfc08a29eabef3bab0a89904ab798fa951','{"probed": {"skip-4043470": ["Conv.Fixed"], "skip-6153218": ["Conv.Hangs"]}, "lifted": []}');
INSERT INTO "stopgap_reports" VALUES('acme/widget','13a18efc610be447a693f581f4713391','06ac8e9ac4d70b019145d26bbb76783fe26bd279','d5e7aea8589c8bf0434e57fbebc08118','gfx942+asan','ci-1','rocm-6.2',1768309315,1768309315,'b83759d84b82697cf4c707525b6908dfc08a29eabef3bab0a89904ab798fa951','{"probed": {"skip-4043470": ["Conv.Fixed"], "skip-6153218": ["Conv.Hangs"]}, "lifted": []}');
CREATE TABLE stopgap_repositories (
	name VARCHAR NOT NULL, 
	installation BIGINT, 
	next_sweep_at FLOAT NOT NULL, paused_until FLOAT DEFAULT '0' NOT NULL, 
	PRIMARY KEY (name)
);
INSERT INTO "stopgap_repositories" VALUES('acme/widget',100,1.76886480121061730381e+09,0.0);
CREATE TABLE stopgap_results (
	repository VARCHAR NOT NULL, 
	digest VARCHAR NOT NULL, 
	data BLOB NOT NULL, 
	PRIMARY KEY (repository, digest)
);
INSERT INTO "stopgap_results" VALUES('acme/widget','ba8deddac6c79d277369a9c7decb3efbc7423795969ca363a36a9027efc1ad1d',X'789C8B8E5672CECF2B53D2515072CBAC484D01310A128B8B212C204E4BCC294E8DD55140A8F348CC4B2F0631D2123373D0D4C502009EEC16FD');
INSERT INTO "stopgap_results" VALUES('acme/widget','b83759d84b82697cf4c707525b6908dfc08a29eabef3bab0a89904ab798fa951',X'789C8B8E5672CECF2B53D2515072CBAC484D01310A128B8B212C204E4BCC294E8DD55140A8F348CC4B2FC6A12E1600A0DF1718');
CREATE TABLE stopgap_totals (
	name VARCHAR NOT NULL, 
	value FLOAT NOT NULL, 
	PRIMARY KEY (name)
);
CREATE TABLE stopgap_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT stopgap_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "stopgap_version" VALUES('4');
CREATE INDEX ix_stopgap_repositories_installation ON stopgap_repositories (installation);
CREATE INDEX ix_stopgap_repositories_next_sweep_at ON stopgap_repositories (next_sweep_at);
CREATE INDEX ix_stopgap_inbox_pending ON stopgap_inbox (done_at, due_at);
CREATE INDEX ix_stopgap_answers_used_at ON stopgap_answers (used_at);
COMMIT;
