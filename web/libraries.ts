// Imported first, so that the libraries stand together in the bundle and our own code after them. That compresses better.
import '@radix-ui/react-dialog'
import '@tanstack/react-query'
import 'i18next'
import 'react-i18next'
