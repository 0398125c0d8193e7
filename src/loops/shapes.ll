; Counts one call of a nest, in a table whose rows are a hash, a count and the sizes. A shape takes the
; first of eight rows that is free or its own, and failing that the last, so that a full table has
; both early shapes and late ones. Threads may lose a few counts.

define void @hone.note(ptr %table, i64 %rows, i64 %row.length, ptr %sizes, i64 %count) {
entry:
  br label %mix
mix:
  %i = phi i64 [ 0, %entry ], [ %i.next, %mix ]
  %so.far = phi i64 [ 1, %entry ], [ %mixed, %mix ]
  %at = getelementptr i64, ptr %sizes, i64 %i
  %size = load i64, ptr %at
  %sum = add i64 %so.far, %size
  %mixed = mul i64 %sum, 1099511628211
  %i.next = add i64 %i, 1
  %has.more = icmp ult i64 %i.next, %count
  br i1 %has.more, label %mix, label %look
look:
  %try = phi i64 [ 0, %mix ], [ %try.next, %other ]
  %wanted = add i64 %mixed, %try
  %number = urem i64 %wanted, %rows
  %offset = mul i64 %number, %row.length
  %row = getelementptr i64, ptr %table, i64 %offset
  %calls.at = getelementptr i64, ptr %row, i64 1
  %hash = load i64, ptr %row
  %calls = load i64, ptr %calls.at
  %is.own = icmp eq i64 %hash, %mixed
  br i1 %is.own, label %again, label %other
again:
  %calls.next = add i64 %calls, 1
  store i64 %calls.next, ptr %calls.at
  ret void
other:
  %try.next = add i64 %try, 1
  %is.free = icmp eq i64 %calls, 0
  %is.last = icmp eq i64 %try.next, 8
  %takes = or i1 %is.free, %is.last
  br i1 %takes, label %take, label %look
take:
  store i64 %mixed, ptr %row
  store i64 1, ptr %calls.at
  %values = getelementptr i64, ptr %row, i64 2
  %bytes = mul i64 %count, 8
  call void @llvm.memcpy.p0.p0.i64(ptr %values, ptr %sizes, i64 %bytes, i1 false)
  ret void
}

declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
