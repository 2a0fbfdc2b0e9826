// Runs before anything is built or installed.
if (!process.env.DEEPSEEK_API_KEY?.trim()) {
  console.error('test:live needs DEEPSEEK_API_KEY: it calls the real provider, at your cost.')
  process.exit(1)
}
