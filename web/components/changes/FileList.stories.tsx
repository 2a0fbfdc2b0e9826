import type { Meta, StoryObj } from '@storybook/react-vite'
import { FileList } from './FileList.tsx'

const meta = {
  component: FileList,
  args: { title: 'Files', files: Array.from({ length: 12 }, (_, index) => ({ path: `src/part-${index}.ts` })) },
} satisfies Meta<typeof FileList>

export default meta
type Story = StoryObj<typeof meta>

export const Titled: Story = { args: { heading: 'h4' } }
export const Plain: Story = {}
export const Whole: Story = { args: { whole: true } }
