"""Serves moto's DynamoDB on loopback, one request at a time. It prints its port, and ends when its
input is closed.

Stock moto is not atomic under concurrent requests, and it copies the whole table for every action of a
transaction. Here one lock orders the requests, and a transaction saves only the items that it touches.

Since requests wait for each other, a slow one delays all. So an index query picks its attributes directly,
where moto converts the whole item for each of them, and the garbage collector leaves out moto's own modules,
which it would otherwise stop the server for a tenth of a second to walk.
"""
import copy, gc, io, logging, os, sys, threading
from moto.dynamodb.models import DynamoDBBackend
from moto.dynamodb.models.table import SecondaryIndex, Table
from moto.server import DomainDispatcherApplication, create_backend_app
from werkzeug.serving import make_server

sys.setrecursionlimit(20000)  # moto parses each action of an update expression one call deeper
threading.stack_size(64 << 20)
stock = DynamoDBBackend.transact_write_items

def transact(self, actions):
    undo, marks = [], []
    for action in actions:
        for op in action.values():
            table = self.get_table(op["TableName"])
            h, r = self.get_keys_value(table, op.get("Key") or op["Item"])
            slot, key = (table.items[h], r) if table.has_range_key else (table.items, h)
            undo.append((slot, key, copy.deepcopy(slot.get(key))))
            if table.stream_shard:
                marks.append((table.stream_shard.items, len(table.stream_shard.items)))
    Table.__deepcopy__ = lambda table, memo: table  # skips moto's whole-table backup
    try:
        return stock(self, actions)
    except Exception:
        for slot, key, old in undo:
            if old is None:
                slot.pop(key, None)
            else:
                slot[key] = old
        for records, length in marks:
            del records[length:]
        raise
    finally:
        del Table.__deepcopy__

def project(index, item):  # moto has copied the item already
    projection = index.projection or {}
    if projection.get("ProjectionType", "ALL") != "ALL":
        kept = {*index.table_key_attrs, *(key["AttributeName"] for key in index.schema), *projection.get("NonKeyAttributes", [])}
        for name in set(item.attrs) - kept:
            del item.attrs[name]
    return item

DynamoDBBackend.transact_write_items = transact
SecondaryIndex.project = project
app, lock = DomainDispatcherApplication(create_backend_app), threading.Lock()

def one_at_a_time(environ, start_response):
    environ["wsgi.input"] = io.BytesIO(environ["wsgi.input"].read(int(environ.get("CONTENT_LENGTH") or 0)))
    with lock:
        reply = list(app(environ, start_response))
        if environ.get("HTTP_X_AMZ_TARGET", "").endswith(".CreateTable") and not gc.get_freeze_count():
            gc.collect()  # The first requests have loaded what moto needs.
            gc.freeze()
        return reply

logging.getLogger("werkzeug").setLevel(logging.ERROR)
server = make_server("127.0.0.1", 0, one_at_a_time, threaded=True)
threading.Thread(target=server.serve_forever, daemon=True).start()
print(server.port, flush=True)
sys.stdin.read()
os._exit(0)
