# Tallies identical lines; prints the number of keys and the total.
{ count[$0]++ }

END {
  for (line in count) total += count[line]
  printf "%d %d\n", length(count), total
}
