; Buffers come from mmap, and wait in a few slots for the next call. Nothing takes a lock or calls
; malloc, so this is safe in threads, in signal handlers and inside an allocator. errno is kept.
; A mapping starts with its size, one cache line before the buffer.

@hone.spare = internal global [32 x ptr] zeroinitializer

declare ptr @mmap(ptr, i64, i32, i32, i32, i64)
declare i32 @munmap(ptr, i64)
declare i32 @madvise(ptr, i64, i32)
declare ptr @__errno_location()

define noalias ptr @hone.borrow(i64 %wanted) {
entry:
  %needed = add i64 %wanted, 64
  br label %look
look:
  %i = phi i64 [ 0, %entry ], [ %next, %empty ]
  %slot = getelementptr ptr, ptr @hone.spare, i64 %i
  %seen = load atomic ptr, ptr %slot monotonic, align 8
  %looks.empty = icmp eq ptr %seen, null
  br i1 %looks.empty, label %empty, label %take
take:
  %old = atomicrmw xchg ptr %slot, ptr null acquire, align 8
  %is.empty = icmp eq ptr %old, null
  br i1 %is.empty, label %empty, label %measure
empty:
  %next = add i64 %i, 1
  %has.more = icmp ult i64 %next, 32
  br i1 %has.more, label %look, label %map
measure:
  %old.size = load i64, ptr %old
  %fits = icmp uge i64 %old.size, %needed
  br i1 %fits, label %done, label %discard
discard:
  call i32 @munmap(ptr %old, i64 %old.size)
  br label %map
map:
  ; In whole huge pages, of which only those that are touched take memory.
  %padded = add i64 %needed, 2097151
  %size = and i64 %padded, -2097152
  %errno = call ptr @__errno_location()
  %error = load i32, ptr %errno
  ; PROT_READ | PROT_WRITE, and MAP_PRIVATE | MAP_ANONYMOUS
  %new = call ptr @mmap(ptr null, i64 %size, i32 3, i32 34, i32 -1, i64 0)
  store i32 %error, ptr %errno
  %has.failed = icmp eq ptr %new, inttoptr (i64 -1 to ptr)
  br i1 %has.failed, label %failed, label %mapped
failed:
  ret ptr null
mapped:
  ; MADV_HUGEPAGE
  call i32 @madvise(ptr %new, i64 %size, i32 14)
  store i32 %error, ptr %errno
  store i64 %size, ptr %new
  br label %done
done:
  %mapping = phi ptr [ %old, %measure ], [ %new, %mapped ]
  %buffer = getelementptr i8, ptr %mapping, i64 64
  ret ptr %buffer
}

define void @hone.return(ptr %buffer) {
entry:
  %mapping = getelementptr i8, ptr %buffer, i64 -64
  br label %look
look:
  %i = phi i64 [ 0, %entry ], [ %next, %full ]
  %slot = getelementptr ptr, ptr @hone.spare, i64 %i
  %exchange = cmpxchg ptr %slot, ptr null, ptr %mapping release monotonic, align 8
  %is.kept = extractvalue { ptr, i1 } %exchange, 1
  br i1 %is.kept, label %done, label %full
full:
  %next = add i64 %i, 1
  %has.more = icmp ult i64 %next, 32
  br i1 %has.more, label %look, label %discard
discard:
  %size = load i64, ptr %mapping
  call i32 @munmap(ptr %mapping, i64 %size)
  br label %done
done:
  ret void
}
