import type { Meta, StoryObj } from '@storybook/react-vite'
import * as fixtures from '../../../test/web/fixtures.ts'
import { Thumbnails } from './Thumbnails.tsx'

const meta = {
  component: Thumbnails,
  args: {
    images: [
      { name: 'error.png', url: `data:${fixtures.image.mediaType};base64,${fixtures.image.data}`, failed: false },
      { name: null, url: undefined, failed: false },
      { name: null, url: undefined, failed: true },
    ],
  },
} satisfies Meta<typeof Thumbnails>

export default meta
type Story = StoryObj<typeof meta>

export const LoadedLoadingAndFailed: Story = {}
