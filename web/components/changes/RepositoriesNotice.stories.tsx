import type { Meta, StoryObj } from '@storybook/react-vite'
import { RepositoriesNotice } from './RepositoriesNotice.tsx'

const meta = {
  component: RepositoriesNotice,
  args: { repositories: { staying: [], withoutHistory: ['vendor/parser/'] } },
} satisfies Meta<typeof RepositoriesNotice>

export default meta
type Story = StoryObj<typeof meta>

export const Deleted: Story = {}
export const Moved: Story = {
  args: { repositories: { staying: ['third-party/parser/'], withoutHistory: ['vendor/parser/'] } },
}
