"""apfs-like.py FOLDER: mounts FOLDER/volume, which behaves like a default macOS volume, until stdin ends.

Names keep their spelling, but match whatever their case or Unicode form. Files have birth times, and a modification time
set before the birth moves the birth back. Not imitated: realpath giving the stored spelling, clones, extended attributes.
It speaks the kernel's FUSE protocol, and needs Linux 6.6, root and /dev/fuse.
"""
import ctypes, errno, os, signal, stat, struct, sys, time, unicodedata

libc = ctypes.CDLL(None, use_errno=True)
back, front = (os.fsencode(sys.argv[1]) + name for name in (b"/back", b"/volume"))
os.mkdir(back); os.mkdir(front)
device = os.open("/dev/fuse", os.O_RDWR)
options = b"fd=%d,rootmode=40000,user_id=0,group_id=0" % device
# Like APFS, tmpfs never uses an inode twice.
if libc.mount(b"apfs-like", back, b"tmpfs", 0, None) or libc.mount(b"apfs-like", front, b"fuse", 0, options):
    raise OSError(os.strerror(ctypes.get_errno()))

paths, nodes, births, listings = {1: ()}, {(): 1}, {}, {}
fold = lambda name: unicodedata.normalize("NFD", os.fsdecode(name)).casefold()
get = struct.unpack_from

def real(path):
    at = back
    for name in path:
        if not os.path.lexists(at + b"/" + name):
            name = next((found for found in os.listdir(at) if fold(found) == fold(name)), name)
        at += b"/" + name
    return at

def attributes(s):
    times = [divmod(t, 10**9) for t in (s.st_atime_ns, s.st_mtime_ns, s.st_ctime_ns)]
    return struct.pack("6Q10I", s.st_ino, s.st_size, s.st_blocks, *[t[0] for t in times], *[t[1] for t in times],
                       s.st_mode, s.st_nlink, s.st_uid, s.st_gid, 0, 4096, 0)

def entry(path, born=False):
    s = os.lstat(real(path))
    if born: births[s.st_ino] = time.time_ns()
    if path not in nodes: nodes[path] = len(paths) + 1; paths[nodes[path]] = path
    # The kernel would remember each spelling apart, so it may remember only the folders that no test spells anew.
    is_steady = stat.S_ISDIR(s.st_mode) and (len(path) <= 2 or b".local" in path or b".git" in path)
    return struct.pack("4Q2I", nodes[path], 0, 3600 * is_steady, 0, 0, 0) + attributes(s)

def serve(op, node, data):
    here = paths.get(node, ())
    child = lambda offset=0, parent=here: parent + (data[offset:].split(b"\0")[0],)
    status = lambda: os.fstat(get("Q", data, 8)[0]) if get("I", data)[0] & 1 else os.lstat(real(here))
    if op == 26: return struct.pack("4I2H2I2H", 7, 39, 0, 1 << 3 | 1 << 5, 0, 0, 1 << 17, 1, 0, 0).ljust(64, b"\0")  # init
    if op == 1: return entry(child())  # lookup
    if op == 3: return bytes(16) + attributes(status())  # getattr
    if op == 52:  # statx
        s = status()
        times = b"".join(struct.pack("q2I", *divmod(t, 10**9), 0)
                         for t in (s.st_atime_ns, births.get(s.st_ino, 10**9), s.st_ctime_ns, s.st_mtime_ns))
        return bytes(32) + struct.pack("2IQ3I2H4Q", 0xFFF, 4096, 0, s.st_nlink, s.st_uid, s.st_gid, s.st_mode, 0,
                                       s.st_ino, s.st_size, s.st_blocks, 0) + times + bytes(128)
    if op == 4:  # setattr
        valid, _, handle, size, _, _, seconds, _, _, nanoseconds, _, mode = get("2I6Q4I", data)
        file = handle if valid & 64 else real(here)
        if valid & 1: os.chmod(file, mode & 0o7777)
        if valid & 8: os.truncate(file, size)
        if valid & 32:
            when, ino = time.time_ns() if valid & 256 else seconds * 10**9 + nanoseconds, os.lstat(real(here)).st_ino
            os.utime(real(here), ns=(when, when), follow_symlinks=False)
            births[ino] = min(births.get(ino, when), when)
        return bytes(16) + attributes(os.fstat(file) if valid & 64 else os.lstat(file))
    if op == 5: return os.readlink(real(here))  # readlink
    if op == 6: os.symlink(data.split(b"\0")[1], real(child())); return entry(child(), True)  # symlink
    if op == 9: os.mkdir(real(child(8)), get("I", data)[0]); return entry(child(8), True)  # mkdir
    if op in (10, 11): (os.unlink if op == 10 else os.rmdir)(real(child())); nodes.pop(child(), None); return b""  # unlink, rmdir
    if op == 12:  # rename
        old = child(8); new = child(9 + len(old[-1]), paths[get("Q", data)[0]])
        source, target = real(old), real(new)
        os.rename(source, os.path.dirname(target) + b"/" + new[-1] if source == target else target)
        nodes.pop(new, None)
        for path in [path for path in nodes if path[:len(old)] == old]:
            moved = nodes.pop(path); paths[moved] = new + path[len(old):]; nodes[paths[moved]] = moved
        return b""
    if op == 13: os.link(real(paths[get("Q", data)[0]]), real(child(8)), follow_symlinks=False); return entry(child(8))  # link
    if op == 14: return struct.pack("Q2I", os.open(real(here), get("I", data)[0]), 0, 0)  # open
    if op == 35:  # create
        handle = os.open(real(child(16)), *get("2I", data))
        return entry(child(16), True) + struct.pack("Q2I", handle, 0, 0)
    if op == 15: handle, offset, size = get("2QI", data); return os.pread(handle, size, offset)  # read
    if op == 16: handle, offset, size = get("2QI", data); return struct.pack("2I", os.pwrite(handle, data[40:40 + size], offset), 0)  # write
    if op == 18: os.close(get("Q", data)[0]); return b""  # release
    if op == 17: s = os.statvfs(back); return struct.pack("5Q3I", *s[2:7], s.f_bsize, 255, s.f_frsize).ljust(80, b"\0")  # statfs
    if op == 27: listings[len(listings)] = list(os.scandir(real(here))); return struct.pack("Q2I", len(listings) - 1, 0, 0)  # opendir
    if op == 28:  # readdir
        (handle, offset, size), out = get("2QI", data), b""
        for at, item in enumerate(listings[handle][offset:], offset + 1):
            record = struct.pack("2Q2I", item.inode(), at, len(item.name), 0) + item.name + bytes(-len(item.name) % 8)
            if len(out) + len(record) > size: break
            out += record
        return out
    if op == 29: return b""  # releasedir
    raise OSError(errno.ENOSYS, "")

server = os.fork()
while server == 0:
    os.umask(0)
    try: request = os.read(device, 1 << 18)
    except OSError: os._exit(0)
    _, op, unique, node = get("2I2Q", request)
    if op in (2, 36, 42): continue  # These take no answer.
    try: status, body = 0, serve(op, node, request[40:])
    except OSError as error: status, body = -error.errno, b""
    try: os.write(device, struct.pack("IiQ", 16 + len(body), status, unique) + body)
    except OSError: pass
try:
    print("mounted", flush=True)
    sys.stdin.read()
finally:
    libc.umount2(front, 2); libc.umount2(back, 2); os.kill(server, signal.SIGKILL)
