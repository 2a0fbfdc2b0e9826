import type { Meta, StoryObj } from '@storybook/react-vite'
import { CompactIcon } from '../primitives.tsx'
import { SidebarPanel } from './SidebarPanel.tsx'

const meta = {
  component: SidebarPanel,
  args: {
    label: () => 'Compaction',
    closeLabel: () => 'Close',
    Icon: CompactIcon,
    Content: () => <p>The panel’s body.</p>,
    language: { getSnapshot: () => 'en', subscribe: () => () => {} },
    wide: true,
  },
  decorators: [
    Story => (
      <div style={{ display: 'flex', width: 256 }}>
        <Story />
      </div>
    ),
  ],
} satisfies Meta<typeof SidebarPanel>

export default meta
type Story = StoryObj<typeof meta>

export const Wide: Story = {}
export const Rail: Story = { args: { wide: false } }
export const Open: Story = { play: ({ canvas, userEvent }) => userEvent.click(canvas.getByRole('button')) }
