-- Counts the primes below a limit in two ways.

local function is_prime(n)
  for divisor = 2, math.floor(math.sqrt(n)) do
    if n % divisor == 0 then return false end
  end
  return true
end

local function by_division(limit)
  local count = 0
  for n = 2, limit - 1 do
    if is_prime(n) then count = count + 1 end
  end
  return count
end

local function by_sieve(limit)
  local composite, count = {}, 0
  for n = 2, limit - 1 do
    if not composite[n] then
      count = count + 1
      for multiple = n * n, limit - 1, n do composite[multiple] = true end
    end
  end
  return count
end

local limit = tonumber(arg[1]) or 200000
print(by_division(limit), by_sieve(limit))
