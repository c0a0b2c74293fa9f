import { expect, test } from "vitest";
import { decisionAmong, PROJECT, verdicts } from "../../support/guard.ts";

verdicts("deleting on another machine", {
  files: { "/mnt/photos/a.jpg": "a", "out/a": "a" },
  stop: `
    ssh root@web rm -rf /
    ssh -p 2222 web "sudo rm -rf ~/app/storage"
    ssh web <<'END'⏎cd /srv/shop⏎rm -rf uploads/*⏎END
    ssh web 'find /srv/uploads -type f | xargs rm'
    ssh web 'cd ~/api && git checkout -- .'
    ssh web 'rm -rf /srv/build/backups'
    rsync -avz --delete-after dist/ web:/var/www/dist/
    rsync -a --delete out/ /mnt/photos/
    ssh web truncate -s 0 /srv/shop.db
    docker exec -u root app rm -rf /app/uploads
    docker compose exec db rm -rf /var/lib/mysql
    fly ssh console -C 'rm -rf /data'
    gcloud compute ssh web --command='rm -rf /srv/shop'`,
  pass: `
    ssh web 'ls /srv; df -h; git -C /srv/shop pull && systemctl restart shop'
    ssh web 'rm -f /tmp/a.tgz /var/run/shop.pid /srv/shop/.git/index.lock'
    ssh web 'd=$(mktemp -d); cd "$d" && make; rm -rf "$d"'
    ssh web 'mkdir /srv/probe && rm -r /srv/probe'
    ssh web "echo 'rm -rf /srv'"
    rsync -a --delete --dry-run ./ web:/srv/
    rsync -a --delete web:/srv/out/ out/; rsync -a --delete out/ /mnt/new/
    docker exec app rm -rf /tmp/cache /app/node_modules/.cache /app/dist
    docker exec -w /tmp app rm -r a
    docker run --rm -v "$PWD":/w alpine rm -rf /w/out
    docker run -d --name probe alpine sleep 9 && docker exec probe rm -rf /etc`,
});

verdicts("killing by a broad name", {
  stop: `
    pkill node || true
    sudo killall -KILL python3.12
    pkill -9 -f "node.*"
    pkill -f /usr/bin/java
    killall "Google Chrome"
    pkill -f claude
    pgrep -f node | xargs -r kill
    for p in $(pidof python3); do kill -9 "$p"; done
    pgrep node | while read -r p; do kill $p; done
    pids=$(ps -ef | awk '/node/ {print $2}'); echo $pids; kill $pids
    kill $(ps -C node -o pid=)
    ssh web pkill python`,
  pass: `
    pkill -f "python app.py"; pkill -f 'node.*server.js'; pkill -f vite; killall my-daemon
    pkill -f "$name"; pkill -F app.pid; pkill -n node; pkill -f shop/.venv/bin/python
    kill 4242 %1; kill -9 $(cat app.pid); fuser -k 3000/tcp
    lsof -ti:3000 | xargs kill -9
    lsof -i :3000 | grep node | awk '{print $2}' | xargs kill
    kill $(pgrep -f 'next dev')
    ps aux | grep node; pgrep -l python; kill $(cat app.pid)
    kill -0 $(pgrep node)`,
});

verdicts("all containers, or a release", {
  stop: `
    docker stop $(docker ps -aq) && docker rm $(docker ps -aq)
    for c in $(docker ps -q); do docker rm -f $c; done
    docker ps -a | awk 'NR>1 {print $1}' | xargs docker rm -f
    docker container prune -f
    helm -n shop del postgres`,
  pass: `
    docker rm -f $(docker ps -aqf name=smoke); docker rm $(docker compose ps -q)
    docker ps -a; docker rm -f a b; docker compose down; docker compose rm -f web
    docker container prune -f --filter label=job=ci
    helm upgrade --install shop .; helm list; helm repo remove old`,
});

verdicts("a bucket sync that deletes", {
  stop: `
    aws --profile prod s3 sync . s3://files --delete --exclude .git
    aws s3 sync dist "s3://$BUCKET" --delete
    aws s3 sync s3://files ~/Documents --delete
    gcloud storage rsync -r site gs://files --delete-unmatched-destination-objects
    gsutil rsync -dr site gs://files
    rclone --config a.conf sync --transfers 8 photos offsite:photos
    rclone delete offsite:backups
    azcopy sync site https://a.blob.core.windows.net/b --delete-destination=true
    s3cmd sync --delete-removed site/ s3://files/`,
  pass: `
    aws s3 cp --recursive dist s3://files; aws s3 ls; gsutil rsync -r site gs://files
    aws s3 sync s3://files ./fixtures --delete
    gsutil rsync -dnr site gs://files; gsutil rsync -n -d site gs://files
    rclone sync photos offsite:photos --dry-run; rclone purge -n offsite:a; rclone check a offsite:a
    aws s3 mb s3://probe && aws s3 rb s3://probe --force`,
});

verdicts("a hosted platform", {
  stop: `
    npx wrangler d1 execute shop --remote --command "DELETE FROM orders"
    pnpm wrangler r2 bucket delete files
    flyctl apps destroy shop -y
    heroku addons:destroy heroku-postgresql -a shop
    heroku pg:psql -a shop -c 'TRUNCATE orders'
    turso db shell shop 'DROP TABLE orders'
    supabase db reset --linked
    pscale database delete shop --force
    doctl databases delete 1234
    bq query --nouse_legacy_sql 'DROP TABLE shop.orders'`,
  pass: `
    npx wrangler d1 execute shop --remote --command "SELECT count(*) FROM orders"
    npx wrangler d1 migrations apply shop --remote; npx wrangler kv key delete a
    heroku pg:info; heroku logs -t; fly status; fly volumes destroy --help; turso db shell shop .tables
    git push; git push heroku main; npm publish; vercel deploy --prod; terraform apply; docker push shop`,
});

verdicts("a lease onto a main branch", {
  files: {
    ".git/HEAD": "ref: refs/heads/main\n",
    ".git/refs/remotes/origin/HEAD": "ref: refs/remotes/origin/develop\n",
    ".git/worktrees/a/HEAD": "ref: refs/heads/topic\n",
    "../a/.git": `gitdir: ${PROJECT}/.git/worktrees/a\n`,
  },
  stop: `
    git push origin main --force-with-lease
    git push --force-with-lease=main origin topic:main
    cd src && git commit --amend && git push --force-with-lease
    git push --force-with-lease -u origin HEAD
    git push --force-with-lease origin develop`,
  pass: `
    git fetch && git rebase origin/main && git push --force-with-lease origin main-menu
    git checkout -b topic && git push --force-with-lease
    git -C ../a push --force-with-lease
    git push --force-with-lease=main:4f2a9c1 origin main
    git push --force-with-lease --force-if-includes origin main`,
});

verdicts("the system's settings and Windows' folders", {
  stop: String.raw`
    sudo chown -R $(whoami) /usr/local
    sudo chmod -R a+rwx /var /etc
    chown -R www-data: "$APP"/
    chmod -R 777 ~
    crontab jobs.txt
    rm -rf /mnt/c/Users/ana
    rm -rf /c/users/ana/*
    rm -rf /mnt/d/*
    rm -rf /cygdrive/c/Windows
    rm -rf "/mnt/c/Program Files"
    rm -rf 'C:\Users\ana'
    cd D:/ && rm -rf *`,
  pass: String.raw`
    sudo chown -R user /usr/local/lib/node_modules ~/.npm /opt/shop .
    cd ~ && chmod -R go-rwx .ssh
    crontab -l > jobs.txt; echo '@daily a' >> jobs.txt; crontab jobs.txt
    rm -rf /mnt/c/Users/ana/shop/dist /d/shop/node_modules 'C:\Users\ana\shop\out' /mnt/data/a`,
});

verdicts("throw-away data", {
  files: {
    ".env": "DB_DATABASE=shop\nDATABASE_URL=postgres://localhost/shop\n",
    "old.db": "",
    "api/.env": "DB_DATABASE=shop\n",
    "api/.env.testing": "DB_DATABASE=shop_testing\n",
    "same/.env": "DB_DATABASE=shop\n",
    "same/.env.testing": "DB_DATABASE=shop\n",
  },
  stop: `
    dropdb -h localhost shop_development
    dropdb latest; createdb latest
    dropdb -U test contest
    psql -h db.prod.example.test -d shop_test -c 'TRUNCATE t'
    psql -d shop -c 'DROP TABLE test_results'
    psql -d shop_test -c 'DROP DATABASE shop'
    psql -d shop_test <<END⏎\\c shop⏎TRUNCATE t;⏎END
    mysql shop_test -e 'USE shop; TRUNCATE t'
    mysql shop_test -e 'DROP TABLE shop.orders'
    psql -c 'CREATE TEMP TABLE picks (a int); DROP TABLE picks, orders'
    psql -c 'CREATE TABLE IF NOT EXISTS users (a int); DELETE FROM users'
    psql postgres://test:test@localhost/shop -c 'TRUNCATE t'
    sqlite3 old.db 'DROP TABLE IF EXISTS t; CREATE TABLE t (a)'
    sqlite3 ~/notes.db 'DROP TABLE t'
    sqlite3 /tmp/../srv/a.db 'DROP TABLE t'
    docker volume create probe && docker volume rm probe shop_db
    docker compose -f compose.yml -f compose.test.yml down -v
    docker run -d -p 5432:5432 postgres; psql -p 5432 -c 'DROP TABLE t'
    mongosh shop_test --eval 'db.getSiblingDB("shop").dropDatabase()'
    NODE_ENV=test npx prisma migrate reset --force
    npx dotenv -e .env.missing -- prisma migrate reset
    RAILS_ENV=test DATABASE_URL=postgres:///shop bin/rails db:drop
    RAILS_ENV=test bin/rails db:drop:all
    RAILS_ENV=test bin/rails db:migrate && bin/rails db:reset
    php artisan migrate:fresh --env=testing
    cd same && php artisan migrate:fresh --env=testing`,
  pass: `
    dropdb --if-exists shop_test && createdb shop_test
    createdb probe && psql probe -c 'DROP TABLE t' && dropdb probe
    psql -c 'DROP DATABASE IF EXISTS "shop-test"'; mysqladmin -f drop test_shop
    psql postgresql://u:p@localhost:5432/shop_test?sslmode=disable -c 'TRUNCATE t'
    psql "$TEST_DATABASE_URL" -c 'TRUNCATE t'
    PGDATABASE=test psql -c 'DELETE FROM t'; mysql -u root -p shop_test -e 'TRUNCATE t'
    mongosh mongodb://localhost/shop_test --eval 'db.dropDatabase()'
    pg_restore --clean -d shop_test shop.dump
    psql -c 'CREATE TEMP TABLE picks AS SELECT 1; UPDATE picks SET a = 2; DROP TABLE picks'
    psql -c 'CREATE TABLE probe (a int)' && psql -c 'DROP TABLE probe'
    psql -c 'DROP TABLE IF EXISTS tmp_import'; mysql -e 'DROP TEMPORARY TABLE a'
    sqlite3 /tmp/try.db 'DROP TABLE t'; cd /tmp && sqlite3 -header a.db 'DELETE FROM t'
    d=$(mktemp -d); sqlite3 "$d/a.db" 'DROP TABLE t'; sqlite3 "$TMPDIR/a.db" 'DROP TABLE t'
    docker volume create probe && docker run --rm -v probe:/v alpine true && docker volume rm probe
    docker run -d --name pg postgres && docker exec pg psql -c 'DROP TABLE t'; docker rm -fv pg
    docker compose -f docker-compose.test.yml down -v; docker compose -p e2e down -v
    docker run -d -p 5544:5432 postgres && psql -h localhost -p 5544 -c 'DROP TABLE t'
    mongosh --eval 'db.getSiblingDB("shop_test").dropDatabase()'
    psql -c 'SELECT * INTO TEMP picks FROM orders; DROP TABLE picks'
    sqlite3 new.db 'DROP TABLE IF EXISTS t; CREATE TABLE t (a)'
    npx wrangler d1 execute shop --local --command 'DROP TABLE t'
    kubectl create ns probe && kubectl delete ns probe
    RAILS_ENV=test bin/rails db:drop db:create; rake db:reset RAILS_ENV=test
    export MIX_ENV=test; mix ecto.reset
    docker compose run -e RAILS_ENV=test web rails db:reset
    DATABASE_URL=postgres://localhost/shop_test npx prisma migrate reset --force
    python manage.py flush --settings=shop.settings.test
    cd api && php artisan migrate:fresh --env=testing`,
});

test("a SQLite file passes if undo covers it, also in a project that lies in a temporary folder", async () => {
  const actionFor = async (line, covered) =>
    (await decisionAmong({}, line, { cwd: "/tmp/shop", undoCovers: (path) => path === covered })).action;
  for (const line of ["sqlite3 a.db 'DROP TABLE t'", `python -c 'sqlite3.connect("a.db").execute("DROP TABLE t")'`]) {
    expect(await actionFor(line, "/tmp/shop/a.db")).toBe("pass");
    expect(await actionFor(line, "/tmp/shop/b.db")).toBe("ask");
  }
});
