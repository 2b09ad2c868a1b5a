# Gathers an OCaml log's events, and each other tag's count, sum, min, max and histogram; prints the
# number of keys and the total count. Its durations are rounded, since awk's numbers are doubles.
$1 != "@@" { next }

$4 ~ /@$/ {
  count[$4] += $3
  next
}

{
  tag = $4
  value = tag ~ /#$/ ? $3 + 0 : $3 - $2
  if (count[tag]++ == 0) min[tag] = max[tag] = value
  else if (value < min[tag]) min[tag] = value
  else if (value > max[tag]) max[tag] = value
  sum[tag] += value
  # Three rows to a decade.
  rows[tag][value > 0 ? int(log(value) * 1.3028834) : -1]++
}

END {
  for (tag in count) total += count[tag]
  printf "%d %d\n", length(count), total
}
