# What the manual says of each environment variable that bot/settings.py reads. After a change: script/docs

general:
  GITHUB_TOKEN, GH_TOKEN: A personal token, or a workflow's. For `--apply`, it must read contents and write issues.
  STOPGAP_APP_ID: The id of your GitHub App. With its key, it is used in place of a token.
  STOPGAP_PRIVATE_KEY: The App's key. Give PEM, with real line ends or `\n`, or that PEM in Base64.
  STOPGAP_PRIVATE_KEY_FILE: A file that holds the App's key.
  GITHUB_API_URL: The default is `https://api.github.com`. For Enterprise Server, give `https://HOST/api/v3`.
  STOPGAP_GIT_URL: >-
    Another place to clone from, such as `file:///srv/git/{repo}`. The token is sent only to GitHub's host. A mirror on
    disk that lacks some blobs is read in place.
  STOPGAP_DATA_DIR: >-
    The data folder, for clones, the cache and the database. On Linux the default is `~/.local/share/stopgap`. Deleting
    it loses only the stored test results.
  STOPGAP_DATABASE_URL: >-
    `sqlite:///FILE` or `postgresql://USER:PASSWORD@HOST/NAME`. The default is `stopgap.db` in the data folder. With
    SQLite, the server keeps its job queue in `FILE.jobs`.

server:
  STOPGAP_WEBHOOK_SECRET: The App's webhook secret. `stopgap serve` needs it.
  STOPGAP_UPLOAD_SECRET: >-
    The secret from which upload tokens are made. The default is the webhook secret. See docs/probe.md#other-ci.
  PORT: The port to listen on. The default is 8080. `--host` gives the address, which is 0.0.0.0 by default.
  STOPGAP_SWEEP_INTERVAL: >-
    The time between timed sweeps, in seconds or as `30m`, `6h` or `1d`. The default is `1d`. Each repository has its
    own moment in the interval.

jira:
  STOPGAP_JIRA_URL: >-
    Jira's address, with its context path if it has one, or `off`. A token needs `https`, except on loopback. Redirects are
    not followed.
  STOPGAP_JIRA_EMAIL: For Jira Cloud only, the address of the token's account.
  STOPGAP_JIRA_TOKEN: >-
    An API token on Cloud, or a personal access token on Data Center. Its account needs Browse Projects. Without a
    token, Jira is read anonymously.
  STOPGAP_JIRA_REPOSITORIES: >-
    Required. The repositories that may use Jira, as `owner/name` or `owner/*`. Each can learn the state of any issue
    that the account sees.
  STOPGAP_JIRA_PROJECTS: >-
    The only projects to ask about, such as `SWDEV,HW`. Set it if the code also cites the keys of another Jira.

sites:
  STOPGAP_GITLAB_URLS, STOPGAP_BUGZILLA_URLS: The servers, each with its base path, or `off`.
  STOPGAP_GITLAB_TOKEN, STOPGAP_BUGZILLA_TOKEN: >-
    Optional, and for the first server only. Give a GitLab token with `read_api`, or a Bugzilla API key. It is used only
    for a private repository, so a public one learns nothing from a private ticket.
  STOPGAP_GITLAB_REPOSITORIES, STOPGAP_BUGZILLA_REPOSITORIES: >-
    The repositories that may use the servers, as `owner/name` or `owner/*`. It is required with a token. Set it for a
    server on your own network too.
