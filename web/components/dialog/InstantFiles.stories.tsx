import type { Meta, StoryObj } from '@storybook/react-vite'
import { InstantFiles } from './InstantFiles.tsx'

const meta = {
  component: InstantFiles,
  args: { kept: ['src/queue.ts', 'src/上传.ts'], hidden: [] },
} satisfies Meta<typeof InstantFiles>

export default meta
type Story = StoryObj<typeof meta>

export const AllKept: Story = {}
export const OneHidden: Story = { args: { hidden: ['src/generated/schema.ts'] } }
