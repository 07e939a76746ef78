// Loaded into each server, so that it can be asked what it has used, on any system.

process.on('message', () => {
  const { userCPUTime, systemCPUTime, maxRSS } = process.resourceUsage()
  process.send({ cpu: userCPUTime + systemCPUTime, peak: maxRSS / 1024, memory: process.memoryUsage.rss() / 2 ** 20 })
})
process.on('disconnect', () => process.exit())
