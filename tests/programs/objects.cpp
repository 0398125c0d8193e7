// Exceptions, destructors, virtual calls, templates and a coroutine. Prints what happened.
#include <coroutine>
#include <cstdio>
#include <memory>
#include <stdexcept>

struct Noisy {
    const char *name;
    ~Noisy() { std::printf("~%s ", name); }
};

struct Shape {
    virtual ~Shape() = default;
    virtual int area() const = 0;
};

template <int Side> struct Square : Shape {
    int area() const override {
        Noisy noisy{"area"};
        if (Side < 0)
            throw std::range_error("negative");
        return Side * Side;
    }
};

struct Counter {
    struct promise_type {
        int value;
        Counter get_return_object() { return {std::coroutine_handle<promise_type>::from_promise(*this)}; }
        std::suspend_always initial_suspend() { return {}; }
        std::suspend_always final_suspend() noexcept { return {}; }
        std::suspend_always yield_value(int next) { return value = next, std::suspend_always{}; }
        void return_void() {}
        void unhandled_exception() {}
    };
    std::coroutine_handle<promise_type> handle;
};

static Counter count_to(int last) {
    for (int i = 1; i <= last; i++)
        co_yield i;
}

int main() {
    std::unique_ptr<Shape> shapes[] = {std::make_unique<Square<3>>(), std::make_unique<Square<-1>>()};
    for (auto &shape : shapes) {
        try {
            Noisy noisy{"try"};
            std::printf("%d ", shape->area());
        } catch (const std::exception &problem) {
            std::printf("%s ", problem.what());
        }
    }
    auto handle = count_to(3).handle;
    for (handle.resume(); !handle.done(); handle.resume())
        std::printf("%d ", handle.promise().value);
    handle.destroy();
}
