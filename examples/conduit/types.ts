// Written by `ninefold export --to types` from 'contract.md'. Edit that file, not this one.

export interface User {
  id: string
  username: string
  email: string
  bio?: string | null
  image?: string | null
  following: boolean
}

/** Only a digest of each token is stored. */
export interface Session {
  digest: string
  user: string
  expiresAt: string
}

export interface Follow {
  follower: string
  followed: string
  id: string
}

export interface Article {
  slug: string
  title: string
  description: string
  body: string
  tagList: string[]
  author: Profile
  createdAt: string
  updatedAt: string
  favorited: boolean
  favoritesCount: number
}

export interface Favorite {
  user: string
  article: string
  id: string
}

export interface Tag {
  name: string
}

export interface Comment {
  id: number
  body: string
  author: Profile
  createdAt: string
  updatedAt: string
}

export interface SignUp {
  username: string
  email: string
  password: string
  bio?: string | null
  image?: string | null
}

export interface SignIn {
  email: string
  password: string
}

/** A user as they see themselves. */
export interface Account {
  email: string
  username: string
  bio?: string | null
  image?: string | null
  token: string
}

/** A user as others see them. */
export interface Profile {
  username: string
  bio?: string | null
  image?: string | null
  following: boolean
}

/** An article in a list: all but its body. */
export interface Preview {
  slug: string
  title: string
  description: string
  tagList: string[]
  author: Profile
  createdAt: string
  updatedAt: string
  favorited: boolean
  favoritesCount: number
}

export interface UserRecord {
  id: string
  username: string
  email: string
  passwordHash: string
  bio?: string | null
  image?: string | null
  following: boolean
}

export interface UserInput {
  username: string
  email: string
  bio?: string | null
  image?: string | null
}

export interface UserPatch {
  username?: string
  email?: string
  bio?: string | null
  image?: string | null
}

/** Only a digest of each token is stored. */
export interface SessionInput {
  digest: string
  user: string
}

/** Only a digest of each token is stored. */
export interface SessionPatch {
  digest?: string
  user?: string
}

export interface FollowInput {
  follower: string
  followed: string
}

export interface FollowPatch {
  follower?: string
  followed?: string
}

export interface ArticleRecord {
  slug: string
  title: string
  description: string
  body: string
  tagList: string[]
  authorId: string
  author: Profile
  createdAt: string
  updatedAt: string
  favorited: boolean
  favoritesCount: number
}

export interface ArticleInput {
  title: string
  description: string
  body: string
  tagList?: string[]
}

export interface ArticlePatch {
  title?: string
  description?: string
  body?: string
  tagList?: string[]
}

export interface FavoriteInput {
  user: string
  article: string
}

export interface FavoritePatch {
  user?: string
  article?: string
}

export interface TagPatch {
  name?: string
}

export interface CommentRecord {
  id: number
  slug: string
  body: string
  authorId: string
  author: Profile
  createdAt: string
  updatedAt: string
}

export interface CommentInput {
  slug: string
  body: string
}

export interface CommentPatch {
  slug?: string
  body?: string
}

export interface SignUpPatch {
  username?: string
  email?: string
  password?: string
  bio?: string | null
  image?: string | null
}

export interface CommentInputForSlug {
  slug?: string
  body: string
}

/** For `defineHandlers<Contract>(…)`. */
export interface Contract {
  resources: {
    User: {
      record: UserRecord
      input: UserInput
      patch: UserPatch
      id: string
      move: never
    }
    Session: {
      record: Session
      input: SessionInput
      patch: SessionPatch
      id: string
      move: never
    }
    Follow: {
      record: Follow
      input: FollowInput
      patch: FollowPatch
      id: string
      move: never
    }
    Article: {
      record: ArticleRecord
      input: ArticleInput
      patch: ArticlePatch
      id: string
      move: never
    }
    Favorite: {
      record: Favorite
      input: FavoriteInput
      patch: FavoritePatch
      id: string
      move: never
    }
    Tag: {
      record: Tag
      input: Tag
      patch: TagPatch
      id: string
      move: never
    }
    Comment: {
      record: CommentRecord
      input: CommentInput
      patch: CommentPatch
      id: number
      move: never
    }
  }
  handlers: {
    signUp: {
      input: SignUp
      params: { [key: string]: never }
      reply: Account
      self: UserRecord
    }
    signIn: {
      input: SignIn
      params: { [key: string]: never }
      reply: Account
      self: never
    }
    readAccount: {
      input: undefined
      params: { [key: string]: never }
      reply: Account
      self: UserRecord
    }
    updateAccount: {
      input: SignUpPatch
      params: { [key: string]: never }
      reply: Account
      self: UserRecord
    }
    follow: {
      input: undefined
      params: {
        username: string
      }
      reply: Profile
      self: UserRecord
    }
    unfollow: {
      input: undefined
      params: {
        username: string
      }
      reply: Profile
      self: UserRecord
    }
    saveArticle: {
      input: ArticleInput | ArticlePatch
      params: { [key: string]: never } | {
        slug: string
      }
      reply: Article
      self: ArticleRecord
    }
    favorite: {
      input: undefined
      params: {
        slug: string
      }
      reply: Article
      self: ArticleRecord
    }
    unfavorite: {
      input: undefined
      params: {
        slug: string
      }
      reply: Article
      self: ArticleRecord
    }
  }
  endpoints: {
    'POST /users': {
      input: SignUp
      params: { [key: string]: never }
      reply: Account
    }
    'POST /users/login': {
      input: SignIn
      params: { [key: string]: never }
      reply: Account
    }
    'GET /user': {
      input: undefined
      params: { [key: string]: never }
      reply: Account
    }
    'PUT /user': {
      input: SignUpPatch
      params: { [key: string]: never }
      reply: Account
    }
    'GET /profiles/{username}': {
      input: undefined
      params: {
        username: string
      }
      reply: Profile
    }
    'POST /profiles/{username}/follow': {
      input: undefined
      params: {
        username: string
      }
      reply: Profile
    }
    'DELETE /profiles/{username}/follow': {
      input: undefined
      params: {
        username: string
      }
      reply: Profile
    }
    'GET /articles': {
      input: undefined
      params: {
        /** Only records whose `tagList` holds this. */
        tag?: string
        author?: string
        favorited?: string
        /** How many records to skip. */
        offset?: number
        /** The most records that a page holds. */
        limit?: number
      }
      reply: Preview
    }
    'GET /articles/feed': {
      input: undefined
      params: {
        /** How many records to skip. */
        offset?: number
        /** The most records that a page holds. */
        limit?: number
      }
      reply: Preview
    }
    'POST /articles': {
      input: ArticleInput
      params: { [key: string]: never }
      reply: Article
    }
    'GET /articles/{slug}': {
      input: undefined
      params: {
        slug: string
      }
      reply: Article
    }
    'PUT /articles/{slug}': {
      input: ArticlePatch
      params: {
        slug: string
      }
      reply: Article
    }
    'DELETE /articles/{slug}': {
      input: undefined
      params: {
        slug: string
      }
      reply: undefined
    }
    'POST /articles/{slug}/favorite': {
      input: undefined
      params: {
        slug: string
      }
      reply: Article
    }
    'DELETE /articles/{slug}/favorite': {
      input: undefined
      params: {
        slug: string
      }
      reply: Article
    }
    'POST /articles/{slug}/comments': {
      input: CommentInputForSlug
      params: {
        slug: string
      }
      reply: Comment
    }
    'GET /articles/{slug}/comments': {
      input: undefined
      params: {
        slug: string
      }
      reply: Comment
    }
    'DELETE /articles/{slug}/comments/{id}': {
      input: undefined
      params: {
        slug: string
        id: number
      }
      reply: undefined
    }
    'GET /tags': {
      input: undefined
      params: { [key: string]: never }
      reply: Tag
    }
  }
  error: 'malformed' | 'invalid' | 'unauthenticated' | 'forbidden' | 'not found' | 'wrong method' | 'not acceptable' | 'wrong media type' | 'duplicate' | 'in use' | 'illegal move' | 'stale' | 'key reused' | 'too large' | 'rate limited' | 'timed out' | 'unknown version' | 'retired version' | 'internal' | 'wrong_credentials'
  event: never
  role: never
}
